-- Hive 2, 3

-- Hive 4

ALTER TABLE t ADD COLUMNS (`_hs_new_3` STRING);

ALTER TABLE t REPLACE COLUMNS (`id` INT, `count` BIGINT, `_hs_rescued` MAP<STRING,STRING> COMMENT 'Values that their column cannot hold', `_hs_seq` STRING COMMENT 'The change that wrote this row', `state` STRING);
