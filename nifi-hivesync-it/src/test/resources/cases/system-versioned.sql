-- source: mariadb
-- copies: none
-- A table that keeps its own history logs a delete as an update, and an update also inserts a past row.
CREATE TABLE tariff (id INT PRIMARY KEY, cents INT) WITH SYSTEM VERSIONING;
CREATE TABLE lease (id INT PRIMARY KEY, rent INT);
CREATE TABLE permit (id INT PRIMARY KEY, holder VARCHAR(9), views INT WITHOUT SYSTEM VERSIONING) WITH SYSTEM VERSIONING;
INSERT INTO tariff VALUES (1,10),(2,20),(3,30); INSERT INTO lease VALUES (1,500),(2,600); INSERT INTO permit VALUES (1,'ann',0),(2,'bo',0);
-- @wait
UPDATE tariff SET cents=11 WHERE id=1; DELETE FROM tariff WHERE id=2; DELETE HISTORY FROM tariff;
ALTER TABLE lease ADD SYSTEM VERSIONING;
UPDATE lease SET rent=550 WHERE id=1; DELETE FROM lease WHERE id=2;
UPDATE permit SET views=1; UPDATE permit SET holder='cy' WHERE id=1; DELETE FROM permit WHERE id=2;
-- @wait
ALTER TABLE permit DROP SYSTEM VERSIONING;
INSERT INTO permit VALUES (3,'di',0); INSERT INTO lease VALUES (2,700); INSERT INTO tariff VALUES (2,21);
CREATE TABLE rate (since TIMESTAMP(6) AS ROW START, id INT PRIMARY KEY, until TIMESTAMP(6) AS ROW END, n INT, PERIOD FOR SYSTEM_TIME (since, until)) WITH SYSTEM VERSIONING;
CREATE TABLE bag (n INT WITH SYSTEM VERSIONING, body TEXT, UNIQUE (body));
INSERT INTO rate (id,n) VALUES (1,1),(2,2),(3,3); INSERT INTO bag VALUES (1,NULL),(1,NULL),(2,'b');
-- @wait
SET system_versioning_alter_history=KEEP;
ALTER TABLE tariff ADD note VARCHAR(9) DEFAULT 'old' FIRST;
REPLACE INTO rate (id,n) VALUES (1,10); UPDATE rate SET id=4 WHERE id=2; DELETE FROM bag WHERE n=1 LIMIT 1; UPDATE bag SET n=3 WHERE n=2;
SET binlog_row_image=MINIMAL;
DELETE FROM rate WHERE id=3; UPDATE tariff SET cents=12 WHERE id=1; DELETE HISTORY FROM rate;
