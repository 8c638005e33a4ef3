-- Hive 2

CREATE TABLE `shop`.`orders` (`id` INT, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row', `_hs_key` STRING COMMENT 'The identity of this row in the source')
  CLUSTERED BY (`_hs_key`) INTO 1 BUCKETS STORED AS ORC
  TBLPROPERTIES ('transactional'='true');

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*, a.seq added, a.place > COALESCE(r.removed, 0) alive, a.seq > COALESCE(h.seq, '') unsettled
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, decode(unbase64(NULLIF(`_hs_f`[3], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b JOIN (SELECT row_key, seq, ROW_NUMBER() OVER (PARTITION BY row_key ORDER BY seq) place
  FROM (SELECT DISTINCT row_key, seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'ADDED' AND seq > '0' AND seq < '1' AND LENGTH(seq) = 42) e) a
  ON a.row_key = b.row_key
  LEFT JOIN (SELECT row_key, COUNT(DISTINCT seq) removed
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'REMOVED' GROUP BY row_key) r
  ON r.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(a.seq, 1, 12)) s
  ON t.`_hs_key` = s.row_key AND t.`_hs_seq` = s.added
  WHEN MATCHED AND NOT s.alive THEN DELETE
  WHEN NOT MATCHED AND s.alive AND s.unsettled THEN INSERT VALUES (`_hs_1`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.added, s.row_key);

-- Hive 3, 4

CREATE TABLE `shop`.`orders` (`id` INT, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row', `_hs_key` STRING COMMENT 'The identity of this row in the source') STORED AS ORC
  TBLPROPERTIES ('transactional'='true', 'transactional_properties'='default');

MERGE INTO `shop`.`orders` t
  USING (SELECT b.*, a.seq added, a.place > COALESCE(r.removed, 0) alive, a.seq > COALESCE(h.seq, '') unsettled
  FROM (SELECT `_hs_f`[0] row_key, `_hs_f`[1] seq, CAST(NULLIF(`_hs_f`[2], '~') AS int) `_hs_1`, decode(unbase64(NULLIF(`_hs_f`[3], '~')), 'UTF-8') rescued
  FROM (SELECT explode(split('key0,000000000001-000000000002-0000000000000000,1,~,', '!')) r) x
  LATERAL VIEW explode(array(split(r, ','))) y AS `_hs_f`) b JOIN (SELECT row_key, seq, ROW_NUMBER() OVER (PARTITION BY row_key ORDER BY seq) place
  FROM (SELECT DISTINCT row_key, seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'ADDED' AND seq > '0' AND seq < '1' AND LENGTH(seq) = 42) e) a
  ON a.row_key = b.row_key
  LEFT JOIN (SELECT row_key, COUNT(DISTINCT seq) removed
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'REMOVED' GROUP BY row_key) r
  ON r.row_key = b.row_key
  LEFT JOIN (SELECT SUBSTR(seq, 1, 12) link, MAX(seq) seq
  FROM `hivesync`.`tombstones`
  WHERE table_id IN ('cce409ccfd66568d-000000000001-000000000000-0000000000000000') AND kind = 'SETTLED' GROUP BY SUBSTR(seq, 1, 12)) h
  ON h.link = SUBSTR(a.seq, 1, 12)) s
  ON t.`_hs_key` = s.row_key AND t.`_hs_seq` = s.added
  WHEN MATCHED AND NOT s.alive THEN DELETE
  WHEN NOT MATCHED AND s.alive AND s.unsettled THEN INSERT VALUES (`_hs_1`, IF(s.rescued IS NULL, NULL, str_to_map(s.rescued, ',', ':')), s.added, s.row_key);
