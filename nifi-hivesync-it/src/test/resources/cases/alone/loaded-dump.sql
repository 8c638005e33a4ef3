-- source: mysql
-- A dump of another server sets gtid_purged and writes without the binlog. No binlog was purged, but the rows must be copied.
CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);
-- @wait
-- @stop
SET sql_log_bin = 0; SET GLOBAL gtid_purged = CONCAT('+', UUID(), ':1-5'); INSERT INTO t VALUES (2); SET sql_log_bin = 1; INSERT INTO t VALUES (3);
-- @start
-- @wait
-- @restart
INSERT INTO t VALUES (4);
-- warns: without logging them
