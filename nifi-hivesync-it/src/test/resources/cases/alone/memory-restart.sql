-- A restart empties a MEMORY table. The server logs that when the table is next opened, unless that session has its binlog off.
CREATE TABLE idle (id INT PRIMARY KEY) ENGINE=MEMORY; CREATE TABLE dumped (id INT) ENGINE=MEMORY; CREATE TABLE kept (id INT PRIMARY KEY);
INSERT INTO idle VALUES (1); INSERT INTO dumped VALUES (1); INSERT INTO kept VALUES (1);
-- @wait
-- @stop
-- @restart-source
SET sql_log_bin=0; SELECT * FROM dumped;
-- @start
