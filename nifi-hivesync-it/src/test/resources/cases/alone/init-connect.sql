-- Every session of capture's account begins with settings that would cut, convert or hold back what it reads.
CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), c CHAR(5), at TIMESTAMP NULL); CREATE TABLE `größe` (`é` VARCHAR(9) CHARSET gbk, e ENUM('ä','山'));
INSERT INTO t VALUES (1,'é😀','a','2024-01-02 03:04:05'), (2,'','b',NULL), (3,NULL,NULL,NULL); INSERT INTO `größe` VALUES ('山','山'), ('山','ä');
-- @wait
SET GLOBAL init_connect = CONCAT(
  'SET NAMES latin1, autocommit = 0, completion_type = CHAIN, sql_select_limit = 0, max_join_size = 1, time_zone = ''+09:00'', ',
  'sql_mode = ''ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES'', lc_messages = de_DE,  sort_buffer_size = 32768',
  IF(VERSION() LIKE '%MariaDB%', ', skip_replication = 1, max_error_count = 0', ''),
  '; SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE; START TRANSACTION');
-- @restart
ALTER TABLE t ADD n INT AS (id + 1); ALTER TABLE `größe` ADD n INT AS (LENGTH(`é`));
SET autocommit = 1 /*M! , skip_replication = 1 */; INSERT INTO t (id, v) VALUES (4,'ü');
-- @wait
SET binlog_row_image = MINIMAL; UPDATE t SET c = 'z' WHERE id = 1;
-- @wait
SET GLOBAL init_connect = ''; SET lock_wait_timeout = 20; ALTER TABLE t ADD x INT; ALTER TABLE `größe` ADD x INT;
