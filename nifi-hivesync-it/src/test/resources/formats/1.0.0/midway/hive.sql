CREATE DATABASE midway;
CREATE TABLE `midway`.`child`(
  `id` int,
  `p` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='midway',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/62PvQrDMAyE30WzAknGbO3WpVO30sGxFTDxH7ZTCCbvXjmGDp273Ym7T1KBLGZDMBV4U0zaO5gGBOnNZl2C6VlAq3PkhOVYdQh5D1Xf7g82IZLUrdkjJCkqrq8Ma8llznFIO521MDC5zZgDG3X8UsMfoC+ElXY+uW/qumfiDxZhEv0UgxGSmi0QRMzM8ee7XJ03uVJObbF2si4+EBYdU74oRap5FX0I1dSOj4oiywFH7AbsxtfxAaAZmUZaAQAA',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:22745',
  'hivesync.source.database'='midway',
  'hivesync.source.table'='child',
  'hivesync.table.created'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.database'='midway',
  'hivesync.table.first.name'='child',
  'hivesync.table.first.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22child%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22child%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772780');
INSERT INTO midway.`child` VALUES
(CAST('1' AS int), CAST('7' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('2' AS int), CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('3' AS int), CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('4' AS int), CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('5' AS int), CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('6' AS int), CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string));
CREATE TABLE `midway`.`filled`(
  `id` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row',
  `_hs_new_2` int)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='midway',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/12OuwrDMAxF/0WzC0nHbO3WpVO30sGxFRDxC1spBJN/rxxvBQ/3mPtQBdazQ5gqfDEXigGmUYGJbvOhwPSuQPb8CtqLrZEC3lPTj+dLIGU01JODgmJ0qxtah/cYWHxiokBM2sEUNueOj4IVd2kfurrvjDK2aFfwL5icNtixQtKZpSeel0l03syKXPowBdOGDwUL5cI3a9F2tjmm1KBlYraYRY7qIu/6OX7a5fPzAwEAAA==',
  'hivesync.layout.next'='H4sIAAAAAAAA/6WPsWrEMBBE/2XqDfjcBNTddWlSXXe4kKU1iJMlIckBY/zvWZ0gxbWBLWZg5u3ugapnz1AHfjgXFwPUSDDRb2soUI8DzkJdCEGvEmuOUPfU9Nf3XUzKbFxvDoRidMMNjbGuHKrkJOSCq057qLB5f1Knjn/U8D8oPnFOhCfvcvHQ1W2vLA8s2hd+6yWvDXd7IOlcBRNf30p13syTa+l7XTBt70lYXC71ai3b7m2OKTXTOjFbziIv9CEz0jidv6h637tZAQAA',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:22745',
  'hivesync.source.database'='midway',
  'hivesync.source.table'='filled',
  'hivesync.table.created'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.database'='midway',
  'hivesync.table.first.name'='filled',
  'hivesync.table.first.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22filled%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22filled%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'last_modified_by'='root',
  'last_modified_time'='1798772786',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772786');
INSERT INTO midway.`filled` VALUES
(CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string), CAST(NULL AS int));
CREATE TABLE `midway`.`parent`(
  `id` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='midway',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/12OuwrDMAxF/0WzC0nHbO3WpVO30sGxFRDxC1spBJN/rxxvBQ/3mPtQBdazQ5gqfDEXigGmUYGJbvOhwPSuQPb8CtqLrZEC3lPTj+dLIGU01JODgmJ0qxtah/cYWHxiokBM2sEUNueOj4IVd2kfurrvjDK2aFfwL5icNtixQtKZpSeel0l03syKXPowBdOGDwUL5cI3a9F2tjmm1KBlYraYRY7qIu/6OX7a5fPzAwEAAA==',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:22745',
  'hivesync.source.database'='midway',
  'hivesync.source.table'='parent',
  'hivesync.table.created'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.database'='midway',
  'hivesync.table.first.name'='parent',
  'hivesync.table.first.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22parent%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22parent%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772780');
INSERT INTO midway.`parent` VALUES
(CAST('6' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string)),
(CAST('7' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string));
CREATE DATABASE midway_ledger;
CREATE TABLE `midway_ledger`.`progress`(
  `flow` string,
  `entry` string,
  `progress` string,
  `fact` string)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.format'='1',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772776');
INSERT INTO midway_ledger.`progress` VALUES
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('{"table":{"source":"127.0.0.1:22745","first":{"name":{"database":"midway","table":"filled"},"target":{"table":{"database":"midway","table":"filled"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"midway","table":"filled"},"target":{"table":{"database":"midway","table":"filled"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967301,"settled":{"epoch":1798772774373,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798772774000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":1,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('{"table":{"source":"127.0.0.1:22745","first":{"name":{"database":"midway","table":"parent"},"target":{"table":{"database":"midway","table":"parent"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"midway","table":"parent"},"target":{"table":{"database":"midway","table":"parent"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967300,"settled":{"epoch":1798772774373,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798772774000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":2,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('{"table":{"source":"127.0.0.1:22745","first":{"name":{"database":"midway","table":"child"},"target":{"table":{"database":"midway","table":"child"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"midway","table":"child"},"target":{"table":{"database":"midway","table":"child"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967301,"settled":{"epoch":1798772774373,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798772774000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":6,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('{"table":{"source":"127.0.0.1:22745","first":{"name":{"database":"midway","table":"rebuilt"},"target":{"table":{"database":"midway","table":"rebuilt"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"midway","table":"rebuilt"},"target":{"table":{"database":"midway","table":"rebuilt"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967301,"settled":{"epoch":1798772774373,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798772774000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798772774373,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":1,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"01a2cf3655e5-000000000000-4000000000000000 01a2cf3655e5-000000000000-4000000000000000 0 0000000100000005 000001a2cf3671ba","kind":"STATE","subject":"bf46b03bdbe13abbc7bfcfe7","life":"b300386f1007f64a-01a2cf3655e5-000000000000-4000000000000000","values":{"hive_table":"midway.filled","kind":"mirror","source":"127.0.0.1:22745","source_database":"midway","source_table":"filled","state":"streaming","total_copied":"1","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf365470","kind":"FRESH","subject":"bf46b03bdbe13abbc7bfcfe7","life":"b300386f1007f64a-01a2cf3655e5-000000000000-4000000000000000","values":{"second":"1798772774","time":"2027-01-01 03:06:14"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf3671be","kind":"MADE","subject":"fa5224920cb8600e205f732b","life":"b300386f1007f64a-01a2cf3655e5-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `midway`.`filled`","name":"midway.filled","kind":"table"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"01a2cf3655e5-000000000000-4000000000000000 01a2cf3655e5-000000000000-4000000000000000 0 0000000100000004 000001a2cf3671bf","kind":"STATE","subject":"a117dea2aabc37747b69170d","life":"dac116ec93469e88-01a2cf3655e5-000000000000-4000000000000000","values":{"hive_table":"midway.parent","kind":"mirror","source":"127.0.0.1:22745","source_database":"midway","source_table":"parent","state":"streaming","total_copied":"2","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf365470","kind":"FRESH","subject":"a117dea2aabc37747b69170d","life":"dac116ec93469e88-01a2cf3655e5-000000000000-4000000000000000","values":{"second":"1798772774","time":"2027-01-01 03:06:14"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf3671bf","kind":"MADE","subject":"87e077a5e9ba25bb6730a6e8","life":"dac116ec93469e88-01a2cf3655e5-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `midway`.`parent`","name":"midway.parent","kind":"table"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"01a2cf3655e5-000000000000-4000000000000000 01a2cf3655e5-000000000000-4000000000000000 0 0000000100000005 000001a2cf3671c0","kind":"STATE","subject":"e3458bcdf19f220d65bcfd5d","life":"80da50be4556c7ee-01a2cf3655e5-000000000000-4000000000000000","values":{"hive_table":"midway.child","kind":"mirror","source":"127.0.0.1:22745","source_database":"midway","source_table":"child","state":"streaming","total_copied":"6","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf365470","kind":"FRESH","subject":"e3458bcdf19f220d65bcfd5d","life":"80da50be4556c7ee-01a2cf3655e5-000000000000-4000000000000000","values":{"second":"1798772774","time":"2027-01-01 03:06:14"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf3671c0","kind":"MADE","subject":"597cfd906a9fc8d391da24f3","life":"80da50be4556c7ee-01a2cf3655e5-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `midway`.`child`","name":"midway.child","kind":"table"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"01a2cf3655e5-000000000000-4000000000000000 01a2cf3655e5-000000000000-4000000000000000 0 0000000100000005 000001a2cf3671c0","kind":"STATE","subject":"07fde51bbc22db56d34bcae4","life":"75216601d9ce4297-01a2cf3655e5-000000000000-4000000000000000","values":{"hive_table":"midway.rebuilt","kind":"mirror","source":"127.0.0.1:22745","source_database":"midway","source_table":"rebuilt","state":"streaming","total_copied":"1","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf365470","kind":"FRESH","subject":"07fde51bbc22db56d34bcae4","life":"75216601d9ce4297-01a2cf3655e5-000000000000-4000000000000000","values":{"second":"1798772774","time":"2027-01-01 03:06:14"}}' AS string)),
(CAST('midway' AS string), CAST('3743a895-e6a9-4c21-bbd1-cd57ee7ad94d' AS string), CAST('' AS string), CAST('{"rank":"000001a2cf3671c0","kind":"MADE","subject":"1658788eece04c9ed1625428","life":"75216601d9ce4297-01a2cf3655e5-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `midway`.`rebuilt`","name":"midway.rebuilt","kind":"table"}}' AS string));
CREATE TABLE `midway_ledger`.`rebuild_1658788eece04c9e_draft_ce58ddcd`(
  `n` int,
  `id` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='midway',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/6WPMQvDIBCF/8vNFpIshWzt1qVTt9LB6AWOGBU1hSD+954ROnQtOLwn7313lyHJySCMGd4YIjkL4yBAObOtNsL4zED6+LJy5RhYEJB2X+Xt/mDjAypqxU5AVLLSuopYV7SJcxwiS4mkYXOGIhqz/zLZ/QW1mzHlJWDBnTfum7ruCfmAWZqIP0VvpMJmM3gZEnPccS1Xp00tmGIbTFbVwUXATCGmi9aom9fBeV9N7bigMbAcRC9O/IZX+QAmSr/TWQEAAA==',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:22745',
  'hivesync.source.database'='midway',
  'hivesync.source.table'='rebuilt',
  'hivesync.table.created'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.database'='midway',
  'hivesync.table.first.name'='rebuilt',
  'hivesync.table.first.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22rebuilt%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22rebuilt%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772787');
INSERT INTO midway_ledger.`rebuild_1658788eece04c9e_draft_ce58ddcd` VALUES
(CAST('7' AS int), CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string));
CREATE TABLE `midway_ledger`.`rebuild_1658788eece04c9e_old_1`(
  `id` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='midway',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/12OuwrDMAxF/0WzC0nHbO3WpVO30sGxFRDxC1spBJN/rxxvBQ/3mPtQBdazQ5gqfDEXigGmUYGJbvOhwPSuQPb8CtqLrZEC3lPTj+dLIGU01JODgmJ0qxtah/cYWHxiokBM2sEUNueOj4IVd2kfurrvjDK2aFfwL5icNtixQtKZpSeel0l03syKXPowBdOGDwUL5cI3a9F2tjmm1KBlYraYRY7qIu/6OX7a5fPzAwEAAA==',
  'hivesync.layout.next'='H4sIAAAAAAAA/6WPMQvDIBCF/8vNFpIshWzt1qVTt9LB6AWOGBU1hSD+954ROnQtONyT9753lyHJySCMGd4YIjkL4yBAObOtNsL4zED6+LJyZRtYEJB2X8fb/cHCB1TUgp2AqGSldRWxrmgT+9hElhJJw+IMRTRm/2Wy+gtqN2PKS8CCO2/ct+m6J+QDZmki/gS9kQqbzOBlSMxxx7UcnTa1YIqtmKyqxUXATCGmi9aom9bBeV9FzbigMdRqceI3iOFVPmo+GFJZAQAA',
  'hivesync.own.folder'='false',
  'hivesync.rebuilt.as'='midway.rebuilt',
  'hivesync.source'='127.0.0.1:22745',
  'hivesync.source.database'='midway',
  'hivesync.source.table'='rebuilt',
  'hivesync.table.created'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.database'='midway',
  'hivesync.table.first.name'='rebuilt',
  'hivesync.table.first.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22rebuilt%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cf3655e5-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22midway%22%2C%22table%22:%22rebuilt%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'last_modified_by'='root',
  'last_modified_time'='1798772787',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772787');
INSERT INTO midway_ledger.`rebuild_1658788eece04c9e_old_1` VALUES
(CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cf3655e5-000000000000-4000000000000000' AS string));
CREATE TABLE `midway_ledger`.`tombstones`(
  `table_id` string,
  `kind` string,
  `row_key` string,
  `seq` string)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.format'='1',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798772776');
CREATE VIEW `midway_ledger`.`objects` AS SELECT `newest`.`flow`,
  get_json_object(`newest`.`made`, '$.values.kind') `kind`,
  get_json_object(`newest`.`made`, '$.values.name') `name`,
  get_json_object(`newest`.`made`, '$.values.removal') `removal`,
  get_json_object(`newest`.`made`, '$.life') `table_id`
FROM (SELECT `f`.`flow`, MAX(`f`.`fact`) `made` FROM (SELECT `progress`.`flow`, `progress`.`fact`, get_json_object(`progress`.`fact`, '$.kind') `kind`, get_json_object(`progress`.`fact`, '$.subject') `subject` FROM `midway_ledger`.`progress` WHERE `progress`.`fact` <> '') `f` WHERE `f`.`kind` = 'MADE' GROUP BY `f`.`flow`, `f`.`subject`) `newest`;
CREATE VIEW `midway_ledger`.`tables` AS SELECT `chosen`.`flow`,
  get_json_object(`chosen`.`shown`, '$.values.source') `source`,
  get_json_object(`chosen`.`shown`, '$.values.source_database') `source_database`,
  get_json_object(`chosen`.`shown`, '$.values.source_table') `source_table`,
  get_json_object(`chosen`.`shown`, '$.values.hive_table') `hive_table`,
  get_json_object(`chosen`.`shown`, '$.values.kind') `kind`,
  get_json_object(`chosen`.`shown`, '$.values.state') `state`,
  CAST(get_json_object(`chosen`.`shown`, '$.values.rows_copied') AS BIGINT) `rows_copied`,
  CAST(get_json_object(`chosen`.`shown`, '$.values.rows_estimated') AS BIGINT) `rows_estimated`,
  CAST(get_json_object(`chosen`.`fresh`, '$.values.time') AS TIMESTAMP) `current_as_of_utc`,
  unix_timestamp() - CAST(get_json_object(`chosen`.`fresh`, '$.values.second') AS BIGINT) `age_seconds`,
  get_json_object(`chosen`.`shown`, '$.values.reason') `reason`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_inserted') AS BIGINT) `total_inserted`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_updated') AS BIGINT) `total_updated`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_deleted') AS BIGINT) `total_deleted`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_copied') AS BIGINT) `total_copied`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_repaired') AS BIGINT) `total_repaired`, CAST(get_json_object(`chosen`.`shown`, '$.values.total_rescued') AS BIGINT) `total_rescued`
FROM (
  SELECT `newest`.`flow`, `newest`.`fresh`, IF(get_json_object(`newest`.`stopped`, '$.values.state') = 'failed', `newest`.`stopped`, `newest`.`applied`) `shown`
  FROM (
    SELECT `f`.`flow`,
      MAX(IF(`f`.`kind` = 'STATE', `f`.`fact`, '')) `applied`,
      MAX(IF(`f`.`kind` = 'STOP', `f`.`fact`, '')) `stopped`,
      MAX(IF(`f`.`kind` = 'FRESH', `f`.`fact`, '')) `fresh`
    FROM (SELECT `progress`.`flow`, `progress`.`fact`, get_json_object(`progress`.`fact`, '$.kind') `kind`, get_json_object(`progress`.`fact`, '$.subject') `subject` FROM `midway_ledger`.`progress` WHERE `progress`.`fact` <> '') `f` WHERE `f`.`kind` <> 'MADE' GROUP BY `f`.`flow`, `f`.`subject`) `newest`) `chosen`
WHERE get_json_object(`chosen`.`shown`, '$.values.state') <> 'gone';
