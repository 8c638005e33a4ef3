-- Changes that rewrite values or keys, where the binlog holds no rows for them.
SET sql_mode='';
CREATE TABLE cut (id INT PRIMARY KEY, word VARCHAR(9), n INT, f FLOAT, at DATETIME(3));
CREATE TABLE rekeyed (a INT NOT NULL, b INT NOT NULL, PRIMARY KEY (a));
CREATE TABLE unkeyed (a INT PRIMARY KEY, b INT);
CREATE TABLE numbered (word CHAR(2), n INT);
CREATE TABLE part (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION lo VALUES LESS THAN (10), PARTITION hi VALUES LESS THAN (99));
CREATE TABLE spare (id INT PRIMARY KEY);
INSERT INTO cut VALUES (1,'too long',NULL,0.1,'2020-01-01 00:00:00.9'),(2,'😀',300,NULL,NULL);
INSERT INTO rekeyed VALUES (1,1),(2,1); INSERT INTO unkeyed VALUES (1,1); INSERT INTO numbered VALUES ('a',1),('a',1);
INSERT INTO part VALUES (1),(20); INSERT INTO spare VALUES (2),(3);
-- @wait
SET sql_mode='';
ALTER TABLE cut MODIFY word VARCHAR(3) CHARSET latin1, MODIFY n TINYINT NOT NULL, MODIFY f DOUBLE, MODIFY at DATETIME;
ALTER TABLE cut ADD twice INT AS (id * 2) STORED, ADD sum INT DEFAULT (id + 1);
ALTER TABLE rekeyed DROP PRIMARY KEY, ADD PRIMARY KEY (b, a); INSERT INTO rekeyed VALUES (1,2);
ALTER TABLE unkeyed DROP PRIMARY KEY; INSERT INTO unkeyed VALUES (1,1);
ALTER TABLE numbered ADD id SERIAL FIRST;
ALTER TABLE part EXCHANGE PARTITION lo WITH TABLE spare;
-- @wait
ALTER TABLE part TRUNCATE PARTITION hi;
ALTER TABLE unkeyed DROP b; DELETE FROM unkeyed LIMIT 1;
-- @wait
SET sql_mode='';
ALTER TABLE cut MODIFY word VARCHAR(1), DROP twice;

-- A repeated UNIQUE makes one index, so the table has no key once that is dropped.
CREATE TABLE said_twice (id INT NOT NULL UNIQUE UNIQUE, v INT);
INSERT INTO said_twice VALUES (1, 1);
ALTER TABLE said_twice DROP INDEX id;
INSERT INTO said_twice VALUES (1, 2);
