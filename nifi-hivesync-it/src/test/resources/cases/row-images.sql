-- about: capture
-- copies: none
-- Rows that the binlog holds only in part are completed one by one.
CREATE TABLE doc (org VARCHAR(5) CHARSET gbk, id INT, n INT DEFAULT 7, body TEXT, twice INT AS (n * 2) VIRTUAL, PRIMARY KEY (org,id));
CREATE TABLE bag (n INT, body TEXT);
INSERT INTO doc (org,id,n,body) VALUES ('山',1,1,'one'),('山',2,2,'two'),('b',3,3,'three'),('b',4,4,'four');
INSERT INTO bag VALUES (1,'a'),(1,'a'),(2,'b');
-- @wait
SET binlog_row_image=MINIMAL;
INSERT INTO doc (org,id) VALUES ('c',5),('c',6);
UPDATE doc SET n=10 WHERE id=1;
UPDATE doc SET id=20 WHERE id=2;
UPDATE doc SET n=30 WHERE id=3; DELETE FROM doc WHERE id IN (3,6);
UPDATE bag SET n=3 LIMIT 1;
SET binlog_row_image=NOBLOB;
UPDATE doc SET org='B' WHERE id=4;
DELETE FROM bag WHERE n=2;
