-- source: mariadb
-- copies: none
-- A replica goes on after a GTID domain is deleted, and so does capture. 
CREATE TABLE t (id INT PRIMARY KEY); SET SESSION gtid_domain_id=7; INSERT INTO t VALUES (1); SET SESSION gtid_domain_id=0; INSERT INTO t VALUES (2);
FLUSH BINARY LOGS; INSERT INTO t VALUES (3);
-- @wait
-- @purge
 FLUSH BINARY LOGS DELETE_DOMAIN_ID=(7); INSERT INTO t VALUES (4);
-- @wait
-- @restart
INSERT INTO t VALUES (5);
-- @wait
-- @stop
-- The deleted domain is no reason to doubt a purge of what has been read.
FLUSH BINARY LOGS;
-- @purge
-- @start
SET SESSION gtid_domain_id=8; INSERT INTO t VALUES (6), (7);
-- @wait
-- @stop
-- A domain is deleted, and begun anew, while capture is stopped.
FLUSH BINARY LOGS;
-- @purge
FLUSH BINARY LOGS DELETE_DOMAIN_ID=(8); SET SESSION gtid_domain_id=8; INSERT INTO t VALUES (8);
-- @start
-- @wait
FLUSH BINARY LOGS;
-- @wait
-- @purge
FLUSH BINARY LOGS DELETE_DOMAIN_ID=(8);
