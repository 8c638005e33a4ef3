-- source: mariadb
-- The binlog shows a system-versioned parent's delete as an update, and its children go all the same.
CREATE TABLE plan (id INT PRIMARY KEY, n INT) WITH SYSTEM VERSIONING;
CREATE TABLE seat (id INT PRIMARY KEY, plan INT, FOREIGN KEY (plan) REFERENCES plan (id) ON DELETE CASCADE) WITH SYSTEM VERSIONING;
INSERT INTO plan VALUES (1,1),(2,2); INSERT INTO seat VALUES (1,1),(2,2);
-- @wait
UPDATE plan SET n=3; DELETE FROM plan WHERE id=1;
