-- Hive 2

CREATE TABLE `shop`.`orders` (`id` INT, `total` DECIMAL(10,2), `placed` TIMESTAMP, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row')
  CLUSTERED BY (`id`) INTO 1 BUCKETS STORED AS ORC
  TBLPROPERTIES ('transactional'='true');

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, CAST(NULLIF(`_hs_f`[3], '~') AS decimal(10,2)) `_hs_2`, CAST(NULLIF(`_hs_f`[4], '~') AS timestamp) `_hs_3`, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,9.50,~,cGxhY2VkOjAwMDAtMDAtMDAgMDA6MDA6MDA=,!key1,000000000001-000000000002-0000000000000001,2,~,~,cGxhY2VkOjE5NjAtMDEtMDEgMDA6MDA6MDAuMDAwMDAx,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) s
  ON t.`id` = s.`_hs_1`
  WHEN MATCHED AND ((s.seq <= s.deleted AND IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq);

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*
  FROM (rows) b
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, kind, row_key, seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND seq >= '000000000001-000000000002-0000000000000000') d
  ON d.link = SUBSTR(b.seq, 1, 12) AND d.seq >= b.seq AND (d.row_key = b.row_key OR d.kind = 'SETTLED')
  WHERE d.seq IS NULL) s
  ON t.`id` = s.`_hs_1`
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq);

-- Hive 3, 4

CREATE TABLE `shop`.`orders` (`id` INT, `total` DECIMAL(10,2), `placed` TIMESTAMP, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row') STORED AS ORC
  TBLPROPERTIES ('transactional'='true', 'transactional_properties'='default');

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*, COALESCE(d.seq, '') deleted
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, CAST(NULLIF(`_hs_f`[3], '~') AS decimal(10,2)) `_hs_2`, CAST(NULLIF(`_hs_f`[4], '~') AS timestamp) `_hs_3`, decode(unbase64(NULLIF(`_hs_f`[5], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,9.50,~,cGxhY2VkOjAwMDAtMDAtMDAgMDA6MDA6MDA=,!key1,000000000001-000000000002-0000000000000001,2,~,1960-01-01 00:00:00.000001,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b
  LEFT JOIN (SELECT row_key, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'DELETED' GROUP BY row_key) d
  ON d.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(b.seq, 1, 12)
  WHERE b.seq > COALESCE(h.seq, '')) s
  ON t.`id` = s.`_hs_1`
  WHEN MATCHED AND ((s.seq <= s.deleted AND IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') < s.deleted)) THEN DELETE
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq);

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*
  FROM (rows) b
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, kind, row_key, seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND seq >= '000000000001-000000000002-0000000000000000') d
  ON d.link = SUBSTR(b.seq, 1, 12) AND d.seq >= b.seq AND (d.row_key = b.row_key OR d.kind = 'SETTLED')
  WHERE d.seq IS NULL) s
  ON t.`id` = s.`_hs_1`
  WHEN MATCHED AND s.seq > IF(t.`_hs_seq` > '000000000001-' AND t.`_hs_seq` < '000000000001.' AND LENGTH(t.`_hs_seq`) = 42, t.`_hs_seq`, '') THEN UPDATE SET `total` = `_hs_2`, `placed` = `_hs_3`, `_hs_rescued` = IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), `_hs_seq` = s.seq
  WHEN NOT MATCHED THEN INSERT VALUES (`_hs_1`, `_hs_2`, `_hs_3`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.seq);
