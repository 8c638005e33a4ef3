CREATE DATABASE sample;
CREATE TABLE `sample`.`bag`(
  `n` int,
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row',
  `_hs_key` string COMMENT 'The identity of this row in the source')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='sample',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/12OvQ7DIAyE38UzkZJ2Y2u3Lp26VR0IOBIKfwKnUoTy7jVhq8Rwh+6+cwVSs0OQFb6Yi40B5CRAR7f5UEC+K1hzfgXlOQYBBNCemnw8X2xSRm17cRRQtGq0sSG8x0Cc45ANlqxyIMPm3PERsOLO8C7uOyFPLcoV/OslpzR2WyGpTIyJ511cnTe9IpW+a4Nuu4eAxeZCN2PQdG9yTKmZ1onZYGY5iYHfRQzXz/ED7Gj4DQQBAAA=',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:21265',
  'hivesync.source.database'='sample',
  'hivesync.source.table'='bag',
  'hivesync.table.created'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.table.first.database'='sample',
  'hivesync.table.first.name'='bag',
  'hivesync.table.first.named'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22bag%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22bag%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798725380');
INSERT INTO sample.`bag` VALUES
(CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('01384a9b57dc58a954b9fcd29fc7c085' AS string)),
(CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000001' AS string), CAST('01384a9b57dc58a954b9fcd29fc7c085' AS string)),
(CAST('2' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000002' AS string), CAST('5fd47e8e7d8adfef93634c5f3b201e69' AS string));
CREATE TABLE `sample`.`item`(
  `id` int,
  `size` string,
  `day` date,
  `price` decimal(6,2),
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row',
  `note` string)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='sample',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/6XSsWrDMBAG4He5+QK2k3Tw5jYeAkkmD4WSQZEuICJLQpILrvG7V7LBaTsVvN0Pd98JSQMEdlME5QCf5Lw0GsoCgRvVtdpD+TGAFFDmCJq1sS0lhNDbVB8vTQzWEZfzZIbgOUtcloy2JR1iX2ySWgbJFJS6U2rEWS0W1csverpN/b4O3i6wYP3TPVRNvcrdLa51kv848aF+O56r02/8ZcGL/+D7BdcmrL0NYEKQgPGK8KA+vmM2V699oPisd6Y8/Zm1inGa4wCWuRApM/2BOHrr+IOCn3dLzdPuEeEunQ/VtGrKwhlrU0gzxglyscyxwC3ucJPjpsD9dfwGlIfSNXUCAAA=',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='127.0.0.1:21265',
  'hivesync.source.database'='sample',
  'hivesync.source.table'='item',
  'hivesync.table.created'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.table.first.database'='sample',
  'hivesync.table.first.name'='item',
  'hivesync.table.first.named'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22item%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.table.named'='01a2cc6300b8-000000000000-4000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22item%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'last_modified_by'='root',
  'last_modified_time'='1798725404',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798725404');
INSERT INTO sample.`item` VALUES
(CAST('1' AS int), CAST('s' AS string), CAST('2024-02-29' AS date), CAST('1.50' AS DECIMAL(38,10)), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('added' AS string)),
(CAST('3' AS int), CAST(NULL AS string), CAST(NULL AS date), CAST(NULL AS DECIMAL(38,10)), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('added' AS string)),
(CAST('2' AS int), CAST('m' AS string), CAST(NULL AS date), CAST('3.00' AS DECIMAL(38,10)), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000002-0000000000000001' AS string), CAST('added' AS string));
CREATE TABLE `sample`.`mine`(
  `id` int,
  `n` int,
  `_hs_rescued` map<string,string>,
  `_hs_seq` string)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.adopted'='H4sIAAAAAAAA/62RvW6EMBCE32VrChsIcO6SLk2qdFEKxyw664yNvCYRQrx71liXIvV1O9bMtz/egaw3CGoHXIK5gpL9Zejrp6YXohUVpKg9aZNs8KBYx/ADqu2k7IZOyKGt%2B2boL6I9KnB2egyIrno5Sd8Y6fTLCkxw6%2BwJ1McOdjyfvJ7ZlhXjtxyB17d3FktEY%2BneiYx2eFYmzDP6xD42WW%2BT1Q6UX507qkKt/6j%2BAdDPCm648ciiVC9bQt5g0o7wX3Bx2mCROyw6Jpsvldfl6NdqbpioNC7/JfhOk42UnscRefDmKJNTzsv7VepzkWwNccaYaccv0lCqsvMBAAA%3D',
  'hivesync.flow'='sample',
  'hivesync.format'='1',
  'hivesync.origin'='127.0.0.1:21265/sample.mine',
  'hivesync.time.zone'='UTC',
  'last_modified_by'='root',
  'last_modified_time'='1798725390',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798725401');
INSERT INTO sample.`mine` VALUES
(CAST('1' AS int), CAST('1' AS int), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string));
CREATE TABLE `sample`.`parts`(
  `id` int,
  `n` int,
  `_hs_source` string COMMENT 'The source table that this row is from',
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_seq` string COMMENT 'The change that wrote this row',
  `_hs_key` string COMMENT 'The identity of this row in the source')
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='sample',
  'hivesync.format'='1',
  'hivesync.layout'='H4sIAAAAAAAA/62QMWvDMBCF/4q5WQZbSXHqrYUOXTp5KJQQFPmCRWRJSHKKMf7vPVmQQrt06CLdO+593L0FojhrhHaBG/qgrIG2ZiCtnkYToP1YQPVby4iRxpJiEGeX6te3joTzKFV2VgyCFAlXJcY4ook0R0PKqKiEhtZMWq8sU/mdav4PWt2hpyGcgp28xG969/L+N3w3YJHNxZZQEQcR6VGh8PazoO/i7fhriSODK86UG8/V8xyRYox+wh/LOy0kZrmAEz4Sxm6Rk/M8ySvGkLdThi5o6+bx0PCHXVPtD3xlcFE+xKe+x3Qz6d5b55JIfut79FTWjLOKlTUrOSt3x/ULhYD1U+8BAAA=',
  'hivesync.layout.next'='none',
  'hivesync.own.folder'='false',
  'hivesync.source'='shards',
  'hivesync.source.database'='sample',
  'hivesync.source.table'='parts',
  'hivesync.table.created'='000000000000-000000000000-0000000000000000',
  'hivesync.table.first.database'='sample',
  'hivesync.table.first.name'='parts',
  'hivesync.table.first.named'='000000000000-000000000000-0000000000000000',
  'hivesync.table.first.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22parts%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:true%2C%22existing%22:false%7D',
  'hivesync.table.named'='000000000000-000000000000-0000000000000000',
  'hivesync.target'='%7B%22table%22:%7B%22database%22:%22sample%22%2C%22table%22:%22parts%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:true%2C%22existing%22:false%7D',
  'hivesync.time.zone'='UTC',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798725384');
INSERT INTO sample.`parts` VALUES
(CAST('1' AS int), CAST('1' AS int), CAST('127.0.0.1:21265/sample.part_1' AS string), IF(FALSE, MAP('', ''), NULL), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('9e1288019cfc8913-1:' AS string));
CREATE TABLE `sample`.`visit_changes`(
  `id` int,
  `n` int,
  `_hs_op` string COMMENT 'copy, insert, update, delete, truncate, drop or reset',
  `_hs_seq` string COMMENT 'Sorts the changes of a source table',
  `_hs_time` timestamp COMMENT 'The commit time in UTC',
  `_hs_old` string COMMENT 'JSON of what the columns that an update changed held before',
  `_hs_source` string COMMENT 'The source table',
  `_hs_key` string COMMENT 'The identity of the row in the source',
  `_hs_rescued` map<string,string> COMMENT 'Values that their column cannot hold',
  `_hs_old_key` string COMMENT 'The identity that an update took from the row',
  `_hs_life` string COMMENT 'Changes when the source table is replaced',
  `_hs_version` int COMMENT 'Rises with each change of the columns')
PARTITIONED BY (
  `dt` string,
  `hr` string)
ROW FORMAT SERDE
  'org.apache.hadoop.hive.ql.io.orc.OrcSerde'
STORED AS INPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcInputFormat'
OUTPUTFORMAT
  'org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat'
TBLPROPERTIES (
  'bucketing_version'='2',
  'hivesync.flow'='sample',
  'hivesync.format'='1',
  'hivesync.log'='ORC_LOG',
  'hivesync.log.shapes'='H4sIAAAAAAAA/61QsW7DIBT8lzdbKWDHOGzp1qVTtygDJS8KCgYE2JVl+d8LRu3QuWK5e3p3947LCvEhPUYQlxVmDFE7C4I2oJyZRlvn+raPrBwRRGENpMUX/Pb+kYkPqHRVkgaikgZ3pNw4ok15Ly9pq5OWBoSdjNma6sp+Xe0/mF4beOKSTyYVvS6pNLtLE/GP0BupsNIVvAwp+7i9bpZ+TuqJKdZgbVUJ3hq46xDT+XbDfHhbwoyei/8KlPEDyY8KRll/fIly9AYPc75/D0Dv1CP/IT8NnB1bTkiXrVOQNkqVfjoG9wWi6ynth57QoWO8HfiJdNu2Xb8BkzJ0mqkBAAA=',
  'hivesync.log.source'='127.0.0.1:21265/sample.visit',
  'hivesync.time.zone'='UTC',
  'last_modified_by'='root',
  'last_modified_time'='1798725397',
  'transactional'='true',
  'transactional_properties'='default',
  'transient_lastDdlTime'='1798725397');
INSERT INTO sample.`visit_changes` VALUES
(CAST('1' AS int), CAST('1' AS int), CAST('copy' AS string), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('2026-12-31 13:56:10.0' AS timestamp), CAST(NULL AS string), CAST('127.0.0.1:21265/sample.visit' AS string), CAST('1:' AS string), IF(FALSE, MAP('', ''), NULL), CAST(NULL AS string), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('1' AS int), CAST('2026-12-31' AS string), CAST('13' AS string));
CREATE DATABASE sample_books;
CREATE TABLE `sample_books`.`progress`(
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
  'transient_lastDdlTime'='1798725382');
INSERT INTO sample_books.`progress` VALUES
(CAST('sample' AS string), CAST('75485cb9-4f78-49d1-983c-10b0326c421a' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc63200d","kind":"STOP","subject":"0223d7608fcc3110","life":"","values":{"reason":"Table sample.odd is out of step: the rule in line 4 excludes mistyped, and the table has no such column. Correct the name; if the column was renamed, give its new one.","source":"127.0.0.1:21265","source_database":"sample","source_table":"odd","state":"failed"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"part_1"},"target":{"table":{"database":"sample","table":"parts"},"mode":"MIRROR","shards":true,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"part_1"},"target":{"table":{"database":"sample","table":"parts"},"mode":"MIRROR","shards":true,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967304,"settled":{"epoch":1798725370040,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725370000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":1,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"bag"},"target":{"table":{"database":"sample","table":"bag"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"bag"},"target":{"table":{"database":"sample","table":"bag"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967304,"settled":{"epoch":1798725370040,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725370000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":3,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967302,"settled":{"epoch":1798725370040,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725370000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":3,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 0000000100000008 000001a2cc63593f","kind":"STATE","subject":"3f8a4986f5c401cc86aba238","life":"9e1288019cfc8913-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.parts","kind":"shard","source":"127.0.0.1:21265","source_database":"sample","source_table":"part_1","state":"streaming","total_copied":"1","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc630090","kind":"FRESH","subject":"3f8a4986f5c401cc86aba238","life":"9e1288019cfc8913-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:10","second":"1798725370"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc63593f","kind":"MADE","subject":"0434d7b40863f08eef04c458","life":"9e1288019cfc8913-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`parts`","name":"sample.parts","kind":"table"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 0000000100000008 000001a2cc635940","kind":"STATE","subject":"62a11c8a9d1311e26c683c35","life":"23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.bag","kind":"mirror","source":"127.0.0.1:21265","source_database":"sample","source_table":"bag","state":"streaming","total_copied":"3","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc630090","kind":"FRESH","subject":"62a11c8a9d1311e26c683c35","life":"23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:10","second":"1798725370"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc635941","kind":"MADE","subject":"087aef2fdda6e583a029dd73","life":"23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`bag`","name":"sample.bag","kind":"table"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 0000000100000006 000001a2cc635941","kind":"STATE","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.item","kind":"mirror","source":"127.0.0.1:21265","source_database":"sample","source_table":"item","state":"streaming","total_copied":"3","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc630090","kind":"FRESH","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:10","second":"1798725370"}}' AS string)),
(CAST('sample' AS string), CAST('356947a9-6f2d-458b-8aea-77dd7174ae12' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc635942","kind":"MADE","subject":"c8c37ef2ba94863b26622760","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`item`","name":"sample.item","kind":"table"}}' AS string)),
(CAST('sample' AS string), CAST('03ab7c73-5829-441c-83f2-031cab1d912b' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"visit"},"target":{"table":{"database":"sample","table":"visit_changes"},"mode":"ORC_LOG","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"visit"},"target":{"table":{"database":"sample","table":"visit_changes"},"mode":"ORC_LOG","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967304,"settled":{"epoch":1798725370040,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725370000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":0,"transaction":0,"row":0},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":1,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('03ab7c73-5829-441c-83f2-031cab1d912b' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 0000000100000008 000001a2cc636ddc","kind":"STATE","subject":"242d1dcca1c64794de7be11c","life":"16c6f6f4348bd207-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.visit_changes","kind":"log","source":"127.0.0.1:21265","source_database":"sample","source_table":"visit","state":"streaming","total_copied":"1","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('sample' AS string), CAST('03ab7c73-5829-441c-83f2-031cab1d912b' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc630090","kind":"FRESH","subject":"242d1dcca1c64794de7be11c","life":"16c6f6f4348bd207-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:10","second":"1798725370"}}' AS string)),
(CAST('sample' AS string), CAST('03ab7c73-5829-441c-83f2-031cab1d912b' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc636ddf","kind":"MADE","subject":"36bff11d7be6f91716dd48e8","life":"16c6f6f4348bd207-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`visit_changes`","name":"sample.visit_changes","kind":"table"}}' AS string)),
(CAST('sample' AS string), CAST('03ab7c73-5829-441c-83f2-031cab1d912b' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc636de0","kind":"MADE","subject":"1b25d37b8f741201b1bdf0df","life":"16c6f6f4348bd207-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP VIEW IF EXISTS `sample`.`visit_current`","name":"sample.visit_current","kind":"view"}}' AS string)),
(CAST('sample' AS string), CAST('c9b7eaec-d515-4f7b-b90a-2927c12d61dd' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"mine"},"target":{"table":{"database":"sample","table":"mine"},"mode":"MIRROR","shards":false,"existing":true},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"mine"},"target":{"table":{"database":"sample","table":"mine"},"mode":"MIRROR","shards":false,"existing":true},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967304,"settled":{"epoch":1798725370040,"transaction":0,"row":4611687117939015679},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725370000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":0,"deleted":0,"copied":1,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('c9b7eaec-d515-4f7b-b90a-2927c12d61dd' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 0000000100000008 000001a2cc637ac0","kind":"STATE","subject":"1580489c328de31c4f171a70","life":"e07654da2f0c97e1-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.mine","kind":"existing","source":"127.0.0.1:21265","source_database":"sample","source_table":"mine","state":"streaming","total_copied":"1","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"0"}}' AS string)),
(CAST('sample' AS string), CAST('c9b7eaec-d515-4f7b-b90a-2927c12d61dd' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc630090","kind":"FRESH","subject":"1580489c328de31c4f171a70","life":"e07654da2f0c97e1-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:10","second":"1798725370"}}' AS string)),
(CAST('sample' AS string), CAST('c9b7eaec-d515-4f7b-b90a-2927c12d61dd' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc637ac0","kind":"MADE","subject":"5cfafb05eaf2c3b463e18173","life":"e07654da2f0c97e1-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"ALTER TABLE `sample`.`mine` UNSET TBLPROPERTIES IF EXISTS (\'hivesync.flow\')","name":"sample.mine","kind":"marks"}}' AS string)),
(CAST('sample' AS string), CAST('c8597c1b-7942-4415-9506-ac31af80242c' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967306,"settled":{"epoch":1798725370040,"transaction":2,"row":1},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725401000,"copied":{"rows":0,"estimate":0}},"ahead":[],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":1,"deleted":0,"copied":3,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('c8597c1b-7942-4415-9506-ac31af80242c' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 000000010000000a 000001a2cc638c19","kind":"STATE","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.item","kind":"mirror","source":"127.0.0.1:21265","source_database":"sample","source_table":"item","state":"streaming","total_copied":"3","total_deleted":"0","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"1"}}' AS string)),
(CAST('sample' AS string), CAST('c8597c1b-7942-4415-9506-ac31af80242c' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc6379a8","kind":"FRESH","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:41","second":"1798725401"}}' AS string)),
(CAST('sample' AS string), CAST('c8597c1b-7942-4415-9506-ac31af80242c' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc638c20","kind":"MADE","subject":"c8c37ef2ba94863b26622760","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`item`","name":"sample.item","kind":"table"}}' AS string)),
(CAST('sample' AS string), CAST('fb20fedd-ebd2-4c57-83d8-0caaff2fce51' AS string), CAST('{"table":{"source":"127.0.0.1:21265","first":{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"created":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}},"names":[{"name":{"database":"sample","table":"item"},"target":{"table":{"database":"sample","table":"item"},"mode":"MIRROR","shards":false,"existing":false},"since":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904}}],"watermark":{"previous":0,"number":4294967306,"settled":{"epoch":1798725370040,"transaction":2,"row":1},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725401000,"copied":{"rows":0,"estimate":0}},"ahead":[{"previous":4294967307,"number":4294967308,"settled":{"epoch":1798725370040,"transaction":4,"row":1},"floor":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"phase":"STREAMING","sourceTime":1798725406000,"copied":{"rows":0,"estimate":0}}],"parts":[],"purged":{"epoch":1798725370040,"transaction":0,"row":4611686018427387904},"complete":true,"dropped":false,"tally":{"inserted":0,"updated":1,"deleted":1,"copied":3,"repaired":0,"rescued":0}}' AS string), CAST('' AS string)),
(CAST('sample' AS string), CAST('fb20fedd-ebd2-4c57-83d8-0caaff2fce51' AS string), CAST('' AS string), CAST('{"rank":"01a2cc6300b8-000000000000-4000000000000000 01a2cc6300b8-000000000000-4000000000000000 0 000000010000000a 000001a2cc639347","kind":"STATE","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"hive_table":"sample.item","kind":"mirror","reason":"Batch 4294967307 has not arrived. The table is copied again unless it comes within Missing Batch Timeout.","source":"127.0.0.1:21265","source_database":"sample","source_table":"item","state":"stale","total_copied":"3","total_deleted":"1","total_inserted":"0","total_repaired":"0","total_rescued":"0","total_updated":"1"}}' AS string)),
(CAST('sample' AS string), CAST('fb20fedd-ebd2-4c57-83d8-0caaff2fce51' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc6379a8","kind":"FRESH","subject":"97708d37fba9c21e2804cd9b","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"time":"2026-12-31 13:56:41","second":"1798725401"}}' AS string)),
(CAST('sample' AS string), CAST('fb20fedd-ebd2-4c57-83d8-0caaff2fce51' AS string), CAST('' AS string), CAST('{"rank":"000001a2cc639347","kind":"MADE","subject":"c8c37ef2ba94863b26622760","life":"4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000","values":{"removal":"DROP TABLE IF EXISTS `sample`.`item`","name":"sample.item","kind":"table"}}' AS string));
CREATE TABLE `sample_books`.`tombstones`(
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
  'transient_lastDdlTime'='1798725399');
INSERT INTO sample_books.`tombstones` VALUES
(CAST('23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('ADDED' AS string), CAST('01384a9b57dc58a954b9fcd29fc7c085' AS string), CAST('01a2cc6300b8-000000000000-4000000000000000' AS string)),
(CAST('23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('ADDED' AS string), CAST('01384a9b57dc58a954b9fcd29fc7c085' AS string), CAST('01a2cc6300b8-000000000000-4000000000000001' AS string)),
(CAST('23906e90bd7e87da-01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('ADDED' AS string), CAST('5fd47e8e7d8adfef93634c5f3b201e69' AS string), CAST('01a2cc6300b8-000000000000-4000000000000002' AS string)),
(CAST('e07654da2f0c97e1-01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('SETTLED' AS string), CAST('' AS string), CAST('01a2cc6300b8-000000000000-3fffffffffffffff' AS string)),
(CAST('4edd4dd450feb3a0-01a2cc6300b8-000000000000-4000000000000000' AS string), CAST('DELETED' AS string), CAST('9:' AS string), CAST('01a2cc6300b8-000000000004-0000000000000001' AS string));
CREATE VIEW `sample`.`visit_current` AS SELECT `a`.`id` `id`, `a`.`n` `n`, `a`.`_hs_rescued` `_hs_rescued`, `a`.`_hs_seq`, `a`.`_hs_time`, `a`.`_hs_source` FROM (SELECT `l`.`id`, `l`.`n`, `l`.`_hs_op`, `l`.`_hs_seq`, `l`.`_hs_time`, `l`.`_hs_old`, `l`.`_hs_source`, `l`.`_hs_key`, `l`.`_hs_rescued`, `l`.`_hs_old_key`, `l`.`_hs_life`, `l`.`_hs_version`, `l`.`dt`, `l`.`hr`, ROW_NUMBER() OVER (PARTITION BY `l`.`_hs_source`, `l`.`_hs_key` ORDER BY `l`.`_hs_seq` DESC) `_hs_place` FROM `sample`.`visit_changes` `l` JOIN (SELECT `l`.`_hs_source` `origin`, COALESCE(MAX(IF(`l`.`_hs_op` IN ('truncate', 'drop', 'reset'), concat(`l`.`_hs_life`, `l`.`_hs_seq`), NULL)), MIN(`l`.`_hs_life`)) `since` FROM `sample`.`visit_changes` `l` GROUP BY `l`.`_hs_source`) `f` ON `f`.`origin` = `l`.`_hs_source` AND substr(`f`.`since`, 1, 42) = `l`.`_hs_life` WHERE concat(`l`.`_hs_life`, `l`.`_hs_seq`) >= `f`.`since` AND `l`.`_hs_op` IN ('copy', 'insert', 'update')) `a` LEFT JOIN (SELECT `l`.`_hs_source` `origin`, COALESCE(`l`.`_hs_old_key`, `l`.`_hs_key`) `row_key`, MAX(`l`.`_hs_seq`) `newest`, COUNT(*) `times` FROM `sample`.`visit_changes` `l` JOIN (SELECT `l`.`_hs_source` `origin`, COALESCE(MAX(IF(`l`.`_hs_op` IN ('truncate', 'drop', 'reset'), concat(`l`.`_hs_life`, `l`.`_hs_seq`), NULL)), MIN(`l`.`_hs_life`)) `since` FROM `sample`.`visit_changes` `l` GROUP BY `l`.`_hs_source`) `f` ON `f`.`origin` = `l`.`_hs_source` AND substr(`f`.`since`, 1, 42) = `l`.`_hs_life` WHERE concat(`l`.`_hs_life`, `l`.`_hs_seq`) >= `f`.`since` AND (`l`.`_hs_op` IN ('delete') OR `l`.`_hs_old_key` IS NOT NULL) GROUP BY `l`.`_hs_source`, COALESCE(`l`.`_hs_old_key`, `l`.`_hs_key`)) `r` ON `r`.`origin` = `a`.`_hs_source` AND `r`.`row_key` = `a`.`_hs_key` WHERE IF(instr(`a`.`_hs_key`, ':') > 0, `a`.`_hs_place` = 1 AND `a`.`_hs_seq` > COALESCE(`r`.`newest`, ''), `a`.`_hs_place` > COALESCE(`r`.`times`, 0));
CREATE VIEW `sample_books`.`objects` AS SELECT `newest`.`flow`,
  get_json_object(`newest`.`made`, '$.values.kind') `kind`,
  get_json_object(`newest`.`made`, '$.values.name') `name`,
  get_json_object(`newest`.`made`, '$.values.removal') `removal`,
  get_json_object(`newest`.`made`, '$.life') `table_id`
FROM (SELECT `f`.`flow`, MAX(`f`.`fact`) `made` FROM (SELECT `progress`.`flow`, `progress`.`fact`, get_json_object(`progress`.`fact`, '$.kind') `kind`, get_json_object(`progress`.`fact`, '$.subject') `subject` FROM `sample_books`.`progress` WHERE `progress`.`fact` <> '') `f` WHERE `f`.`kind` = 'MADE' GROUP BY `f`.`flow`, `f`.`subject`) `newest`;
CREATE VIEW `sample_books`.`tables` AS SELECT `chosen`.`flow`,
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
    FROM (SELECT `progress`.`flow`, `progress`.`fact`, get_json_object(`progress`.`fact`, '$.kind') `kind`, get_json_object(`progress`.`fact`, '$.subject') `subject` FROM `sample_books`.`progress` WHERE `progress`.`fact` <> '') `f` WHERE `f`.`kind` <> 'MADE' GROUP BY `f`.`flow`, `f`.`subject`) `newest`) `chosen`
WHERE get_json_object(`chosen`.`shown`, '$.values.state') <> 'gone';
