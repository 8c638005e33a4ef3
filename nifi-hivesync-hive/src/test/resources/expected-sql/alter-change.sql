-- Hive 2, 3

-- Hive 4

ALTER TABLE t ADD COLUMNS (`_hs_new_3` STRING);

ALTER TABLE t CHANGE COLUMN `n` `count` BIGINT;

ALTER TABLE t CHANGE COLUMN `_hs_new_3` `state` STRING;
