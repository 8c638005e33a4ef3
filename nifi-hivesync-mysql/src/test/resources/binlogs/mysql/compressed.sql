-- With binlog_transaction_compression, MySQL packs all events of a transaction into one.
SET binlog_transaction_compression = ON;
CREATE TABLE packed (id INT PRIMARY KEY, body VARCHAR(100));
BEGIN;
INSERT INTO packed VALUES (1, REPEAT('a', 30)), (2, REPEAT('b', 30));
UPDATE packed SET body = REPEAT('c', 30) WHERE id = 1;
DELETE FROM packed WHERE id = 2;
COMMIT;
