-- Hive 2

CREATE DATABASE IF NOT EXISTS `hivesync`;

CREATE TABLE `hivesync`.`tombstones` (table_id STRING, kind STRING, row_key STRING, seq STRING)
  CLUSTERED BY (`table_id`) INTO 1 BUCKETS STORED AS ORC
  TBLPROPERTIES ('hivesync.format'='1', 'transactional'='true');

MERGE INTO `shop`.`orders` t
  USING (SELECT m.*, arrives
  FROM (SELECT n.seq, n.deleted, n.c0 c0, n.c1 c1, o.`price` c2, o.`_hs_seq` c3, n.c4 c4, LENGTH(n.seq) spare, o.`id` IS NOT NULL AND NOT (o.`land` <=> n.c4) AND n.seq > n.deleted AND n.seq > IF(o.`_hs_seq` > '0' AND o.`_hs_seq` < '1' AND LENGTH(o.`_hs_seq`) = 42, o.`_hs_seq`, '') moves
  FROM (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[3], '~') AS int) c0, CAST(decode(unbase64(NULLIF(`_hs_f`[4], '~')), 'UTF-8') AS varchar(50)) c1, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') c4
  FROM (SELECT explode(split('MQ==:,000000000001-000000000002-0000000000000000,update,1,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,ZGU=,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) n
  LEFT JOIN `shop`.`orders` o
  ON o.`id` = n.c0) m
  LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives) s
  ON t.`id` = s.c0 AND NOT s.arrives
  WHEN MATCHED AND (s.moves OR (s.seq <= s.deleted AND IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `a``b` = s.c1, `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (s.c0, s.c1, s.c2, s.seq, s.c4);

-- Hive 3

CREATE DATABASE IF NOT EXISTS `hivesync`;

CREATE TABLE `hivesync`.`tombstones` (table_id STRING, kind STRING, row_key STRING, seq STRING) STORED AS ORC
  TBLPROPERTIES ('hivesync.format'='1', 'transactional'='true', 'transactional_properties'='default');

MERGE INTO `shop`.`orders` t
  USING (SELECT m.*, arrives
  FROM (SELECT n.seq, n.deleted, n.c0 c0, n.c1 c1, o.`price` c2, o.`_hs_seq` c3, n.c4 c4, LENGTH(n.seq) spare, o.`id` IS NOT NULL AND NOT (o.`land` <=> n.c4) AND n.seq > n.deleted AND n.seq > IF(o.`_hs_seq` > '0' AND o.`_hs_seq` < '1' AND LENGTH(o.`_hs_seq`) = 42, o.`_hs_seq`, '') moves
  FROM (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[3], '~') AS int) c0, CAST(decode(unbase64(NULLIF(`_hs_f`[4], '~')), 'UTF-8') AS varchar(50)) c1, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') c4
  FROM (SELECT explode(split('MQ==:,000000000001-000000000002-0000000000000000,update,1,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,ZGU=,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) n
  LEFT JOIN `shop`.`orders` o
  ON o.`id` = n.c0) m
  LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives) s
  ON t.`id` = s.c0 AND NOT s.arrives
  WHEN MATCHED AND (s.moves OR (s.seq <= s.deleted AND IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `a``b` = s.c1, `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (s.c0, s.c1, s.c2, s.seq, s.c4);

-- Hive 4

CREATE DATABASE IF NOT EXISTS `hivesync`;

CREATE TABLE `hivesync`.`tombstones` (table_id STRING, kind STRING, row_key STRING, seq STRING) STORED AS ORC
  TBLPROPERTIES ('hivesync.format'='1', 'transactional'='true', 'transactional_properties'='default');

CREATE DATABASE IF NOT EXISTS `hivesync`;

CREATE EXTERNAL TABLE `hivesync`.`fence_7458f44cdbf1d509_random` STORED AS TEXTFILE
  TBLPROPERTIES ('external.table.purge'='true') AS SELECT 1 one;

MERGE INTO `shop`.`orders` t
  USING (SELECT m.*, arrives
  FROM (SELECT n.seq, n.deleted, n.c0 c0, n.c1 c1, o.`price` c2, o.`_hs_seq` c3, n.c4 c4, LENGTH(n.seq) spare, o.`id` IS NOT NULL AND NOT (o.`land` <=> n.c4) AND n.seq > n.deleted AND n.seq > IF(o.`_hs_seq` > '0' AND o.`_hs_seq` < '1' AND LENGTH(o.`_hs_seq`) = 42, o.`_hs_seq`, '') moves
  FROM (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[3], '~') AS int) c0, CAST(decode(unbase64(NULLIF(`_hs_f`[4], '~')), 'UTF-8') AS varchar(50)) c1, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') c4
  FROM (SELECT explode(split('MQ==:,000000000001-000000000002-0000000000000000,update,1,eCcpOyBEUk9QIFRBQkxFIHk7IC0tIGAke2VudjpIT01FfWAgXA==,ZGU=,', '!')) r
  FROM `hivesync`.`fence_7458f44cdbf1d509_random`) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('d8d983faa33a25e8-000000000000-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) n
  LEFT JOIN `shop`.`orders` o
  ON o.`id` = n.c0) m
  LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives) s
  ON t.`id` = s.c0 AND NOT s.arrives
  WHEN MATCHED AND (s.moves OR (s.seq <= s.deleted AND IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '0' AND t.`_hs_seq` < '1' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `a``b` = s.c1, `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (s.c0, s.c1, s.c2, s.seq, s.c4);

DROP TABLE IF EXISTS `hivesync`.`fence_7458f44cdbf1d509_random`;
