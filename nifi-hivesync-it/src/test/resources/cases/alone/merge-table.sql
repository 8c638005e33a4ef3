-- Writes through a MERGE table land in the tables below it, and the binlog has them under its name alone.
CREATE TABLE log_jan (id INT NOT NULL PRIMARY KEY, n INT) ENGINE=MyISAM; CREATE TABLE log_feb LIKE log_jan; CREATE TABLE log_mar LIKE log_jan;
INSERT INTO log_jan VALUES (1,1),(2,2); INSERT INTO log_feb VALUES (5,5); INSERT INTO log_mar VALUES (6,6);
-- @wait
-- @stop
CREATE TABLE log_all (id INT NOT NULL PRIMARY KEY, n INT) ENGINE=MERGE UNION=(log_jan) INSERT_METHOD=LAST;
INSERT INTO log_all VALUES (3,3); UPDATE log_all SET n=10 WHERE id=1; DELETE FROM log_all WHERE id=2;
DROP TABLE log_all;
-- @start
-- @wait
-- @stop
CREATE TABLE log_all (id INT NOT NULL PRIMARY KEY, n INT) ENGINE=MERGE UNION=(log_feb);
TRUNCATE log_all; ALTER TABLE log_all UNION=(log_mar);
SET binlog_format=STATEMENT; UPDATE log_all SET n=7; DROP TABLE log_all;
-- @start
