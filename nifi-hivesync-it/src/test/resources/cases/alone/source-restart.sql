-- source: mariadb
-- copies: none
-- Capture goes on where it was after the source has restarted, also for a table that has no key.
CREATE TABLE k (n INT); INSERT INTO k VALUES (1),(1),(2);
-- @wait
INSERT INTO k VALUES (3);
-- @restart-source
DELETE FROM k WHERE n = 1 LIMIT 1;
