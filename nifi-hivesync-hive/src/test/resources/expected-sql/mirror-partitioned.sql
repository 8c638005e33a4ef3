-- Hive 2

CREATE TABLE `shop`.`orders` (`id` INT, `total` DECIMAL(10,2), `placed` TIMESTAMP, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row')
  PARTITIONED BY (`day` STRING)
  CLUSTERED BY (`id`) INTO 4 BUCKETS STORED AS ORC
  TBLPROPERTIES ('transactional'='true');

MERGE INTO `shop`.`orders` t
  USING (SELECT m.*, arrives
  FROM (SELECT n.*, LENGTH(n.seq) spare, o.`id` IS NOT NULL AND (o.`day` <> n.part0) AND n.seq > n.deleted AND n.seq > IF(o.`_hs_seq` > '000000000001-' AND o.`_hs_seq` < '000000000001.' AND LENGTH(o.`_hs_seq`) = 42, o.`_hs_seq`, '') moves
  FROM (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT u.*, COALESCE(SUBSTR(CAST(`_hs_3` AS STRING), 1, 10), 'none') part0
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, CAST(NULLIF(`_hs_f`[3], '~') AS decimal(10,2)) `_hs_2`, CAST(NULLIF(`_hs_f`[4], '~') AS timestamp) `_hs_3`, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,9.50,2024-12-31 23:59:59,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) u) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) n
  LEFT JOIN `shop`.`orders` o
  ON o.`id` = n.`_hs_1`) m
  LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives) s
  ON t.`id` = s.`_hs_1` AND NOT s.arrives
  WHEN MATCHED AND (s.moves OR (s.seq <= s.deleted AND IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq, s.part0);

-- Hive 3, 4

CREATE TABLE `shop`.`orders` (`id` INT, `total` DECIMAL(10,2), `placed` TIMESTAMP, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row')
  PARTITIONED BY (`day` STRING)
  CLUSTERED BY (`id`) INTO 4 BUCKETS STORED AS ORC
  TBLPROPERTIES ('transactional'='true', 'transactional_properties'='default');

MERGE INTO `shop`.`orders` t
  USING (SELECT m.*, arrives
  FROM (SELECT n.*, LENGTH(n.seq) spare, o.`id` IS NOT NULL AND (o.`day` <> n.part0) AND n.seq > n.deleted AND n.seq > IF(o.`_hs_seq` > '000000000001-' AND o.`_hs_seq` < '000000000001.' AND LENGTH(o.`_hs_seq`) = 42, o.`_hs_seq`, '') moves
  FROM (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT u.*, COALESCE(SUBSTR(CAST(`_hs_3` AS STRING), 1, 10), 'none') part0
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, CAST(NULLIF(`_hs_f`[3], '~') AS decimal(10,2)) `_hs_2`, CAST(NULLIF(`_hs_f`[4], '~') AS timestamp) `_hs_3`, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,9.50,2024-12-31 23:59:59,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) u) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) n
  LEFT JOIN `shop`.`orders` o
  ON o.`id` = n.`_hs_1`) m
  LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives) s
  ON t.`id` = s.`_hs_1` AND NOT s.arrives
  WHEN MATCHED AND (s.moves OR (s.seq <= s.deleted AND IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq, s.part0);
