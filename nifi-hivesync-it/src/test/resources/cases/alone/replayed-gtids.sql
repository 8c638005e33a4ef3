-- source: mariadb
-- copies: none
-- A restore from mariadb-binlog uses old GTIDs again. Going on after the first use would double the keyless rows.
CREATE TABLE k (n INT); CREATE TABLE lost (id INT PRIMARY KEY);
INSERT INTO lost VALUES (1); SET @seq = CAST(SUBSTRING_INDEX(@@last_gtid,'-',-1) AS UNSIGNED);
INSERT INTO k VALUES (1),(2); DELETE FROM lost;
SET SESSION gtid_seq_no = @seq; INSERT INTO lost VALUES (1);
-- @wait
-- @restart
INSERT INTO k VALUES (3);
-- @wait
-- @stop
-- The server's newest GTID is now below the stored one.
SET SESSION gtid_seq_no = 1; INSERT INTO k VALUES (4); FLUSH BINARY LOGS;
-- @start
-- @wait
-- @restart
INSERT INTO k VALUES (5);
