-- source: mariadb
-- about: capture
-- copies: none
-- Under LOCK TABLES the server logs these although the table exists.
CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1,1),(2,2),(3,3);
-- @wait
LOCK TABLES t WRITE; CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (4,4); UNLOCK TABLES;
LOCK TABLES t WRITE; CREATE TABLE IF NOT EXISTS t (other TEXT); DELETE FROM t WHERE id=1; UNLOCK TABLES;
