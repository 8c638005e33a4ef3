-- about: capture
-- copies: none
-- source: mariadb
-- Sequences, periods, hidden hash columns, and the types of Oracle mode.
CREATE SEQUENCE counter;
CREATE TABLE stay (id INT PRIMARY KEY DEFAULT NEXT VALUE FOR counter, body TEXT, packed TEXT COMPRESSED, since DATE, until DATE, UNIQUE (body), PERIOD FOR held (since, until));
INSERT INTO stay (body,since,until) VALUES ('a','2020-01-01','2021-01-01');
ALTER TABLE IF EXISTS stay WAIT 5 COMMENT 'stays';
ALTER TABLE stay ADD addr INET4, DROP COLUMN IF EXISTS absent, MODIFY IF EXISTS absent INT, DROP INDEX IF EXISTS absent;
SET STATEMENT max_statement_time=60 FOR ALTER TABLE stay ADD n INT DEFAULT 2;
INSERT INTO stay (body,since,until,addr) VALUES ('b','2020-01-01','2021-01-01','10.0.0.1');
SET sql_mode=ORACLE;
CREATE TABLE ora (id NUMBER(5) PRIMARY KEY, n NUMBER, word VARCHAR2(9), bytes RAW(4), prose CLOB, lob BLOB, day DATE, only_day mariadb_schema.DATE);
INSERT INTO ora VALUES (1,1.5,'w','r','c','b','2020-01-02 03:04:05','2020-01-02');
