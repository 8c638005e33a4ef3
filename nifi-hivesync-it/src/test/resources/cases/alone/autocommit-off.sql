-- source: mysql
-- A session that inherited autocommit=0 would keep its metadata locks, and the last ALTER would time out.
SET GLOBAL autocommit=0;
-- @restart
SET autocommit=1; CREATE TABLE u (id INT PRIMARY KEY); INSERT INTO u VALUES (1);
-- @wait
SET GLOBAL autocommit=1;
SET autocommit=1, lock_wait_timeout=20; ALTER TABLE u ADD x INT;
