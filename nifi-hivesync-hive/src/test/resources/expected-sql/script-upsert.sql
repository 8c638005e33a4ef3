-- Hive 2, 3

MERGE INTO `shop`.`orders` t
  USING (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[3], '~') AS int) c0, decode(unbase64(NULLIF(`_hs_f`[4], '~')), 'UTF-8') c4, CAST(decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') AS varchar(50)) c1, IF(`_hs_f`[2] = 'delete', `_hs_f`[1], '') deleted
  FROM (SELECT explode(split('MQ==:ZGU=:,000000000000-000000000000-0000000000000001,update,1,ZGU=,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,!Mg==:ZGU=:,000000000000-000000000000-0000000000000002,delete,2,ZGU=,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) s
  ON t.`id` = s.c0 AND t.`land` = s.c4
  WHEN MATCHED AND ((s.seq <= s.deleted AND '' < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > '' THEN UPDATE SET `a``b` = s.c1
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (s.c0, s.c1, CAST(NULL AS decimal(5,2)), CAST(NULL AS string), s.c4);

-- Hive 4

CREATE DATABASE IF NOT EXISTS `hivesync`;

CREATE EXTERNAL TABLE `hivesync`.`fence_7458f44cdbf1d509_random` STORED AS TEXTFILE
  TBLPROPERTIES ('external.table.purge'='true') AS SELECT 1 one;

MERGE INTO `shop`.`orders` t
  USING (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[3], '~') AS int) c0, decode(unbase64(NULLIF(`_hs_f`[4], '~')), 'UTF-8') c4, CAST(decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') AS varchar(50)) c1, IF(`_hs_f`[2] = 'delete', `_hs_f`[1], '') deleted
  FROM (SELECT explode(split('MQ==:ZGU=:,000000000000-000000000000-0000000000000001,update,1,ZGU=,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,!Mg==:ZGU=:,000000000000-000000000000-0000000000000002,delete,2,ZGU=,~,', '!')) r
  FROM `hivesync`.`fence_7458f44cdbf1d509_random`) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) s
  ON t.`id` = s.c0 AND t.`land` = s.c4
  WHEN MATCHED AND ((s.seq <= s.deleted AND '' < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > '' THEN UPDATE SET `a``b` = s.c1
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (s.c0, s.c1, CAST(NULL AS decimal(5,2)), CAST(NULL AS string), s.c4);

DROP TABLE IF EXISTS `hivesync`.`fence_7458f44cdbf1d509_random`;
