-- With log_bin_compress, MariaDB writes statements and rows in event types of its own.
SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10;
CREATE TABLE packed (id INT PRIMARY KEY, body VARCHAR(100));
INSERT INTO packed VALUES (1, REPEAT('a', 30)), (2, REPEAT('b', 30));
UPDATE packed SET body = REPEAT('c', 30) WHERE id = 1;
DELETE FROM packed WHERE id = 2;
SET GLOBAL log_bin_compress = DEFAULT, GLOBAL log_bin_compress_min_len = DEFAULT;
