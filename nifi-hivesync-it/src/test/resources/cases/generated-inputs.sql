-- about: capture
-- A generated column follows the collation and the width of what it reads, and the settings of the session that computes it.
CREATE TABLE word (id INT PRIMARY KEY, w VARCHAR(9) COLLATE utf8mb4_general_ci, is_a INT AS (w = 'a') VIRTUAL);
CREATE TABLE code (id INT PRIMARY KEY, n INT(3) ZEROFILL, shown VARCHAR(20) AS (CONCAT(n)) VIRTUAL);
CREATE TABLE third (id INT PRIMARY KEY, part DECIMAL(30,25) AS (id / 3) STORED);
CREATE TABLE visit (id INT PRIMARY KEY, at TIMESTAMP NULL, h INT AS (HOUR(at)) STORED);
CREATE TABLE seen (id INT PRIMARY KEY, at TIMESTAMP NULL, h INT AS (HOUR(at)) VIRTUAL);
CREATE TABLE seen_bag (at TIMESTAMP NULL, h INT AS (HOUR(at)) VIRTUAL);
SET time_zone='+05:00';
INSERT INTO word (id,w) VALUES (1,'A'); INSERT INTO code (id,n) VALUES (1,7); INSERT INTO third (id) VALUES (1);
INSERT INTO visit (id,at) VALUES (1,'2020-01-01 12:00:00'); INSERT INTO seen (id,at) VALUES (1,'2020-01-01 12:00:00');
INSERT INTO seen_bag (at) VALUES ('2020-01-01 12:00:00'),('2020-01-01 13:00:00');
-- @wait
SET time_zone='-03:00', div_precision_increment=20;
ALTER TABLE word MODIFY w VARCHAR(9) COLLATE utf8mb4_bin;
ALTER TABLE code MODIFY n INT(6) ZEROFILL;
ALTER TABLE third FORCE, ALGORITHM=COPY;
ALTER TABLE visit ENGINE=MyISAM;
DELETE FROM seen_bag WHERE h=4;
