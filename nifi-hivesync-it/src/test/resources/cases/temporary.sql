-- about: capture
-- copies: none
-- A temporary table hides a real one of its name, and nothing that is done to it reaches the mirror.
CREATE TABLE shadowed (id INT PRIMARY KEY, v INT);
INSERT INTO shadowed VALUES (1,1);
SET binlog_format=STATEMENT;
CREATE TEMPORARY TABLE shadowed (word CHAR(2));
INSERT INTO shadowed VALUES ('a');
ALTER TABLE shadowed ADD n INT;
TRUNCATE shadowed;
ALTER TABLE shadowed RENAME TO scratch;
UPDATE scratch SET n=1;
DROP TABLE scratch;
-- @session
CREATE TEMPORARY TABLE shadowed (word CHAR(2));
TRUNCATE shadowed;
DROP TABLE shadowed;
INSERT INTO shadowed VALUES (2,2);
