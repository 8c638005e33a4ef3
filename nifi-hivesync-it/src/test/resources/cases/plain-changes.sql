-- source: mariadb mysql
-- copies: none
-- Columns are added, dropped, renamed, moved and widened, and no row is read from the source again.
SET sql_mode='';
CREATE TABLE item (id INT PRIMARY KEY, a TINYINT, b VARCHAR(5), seen DATE, lost DATE, price DECIMAL(6,2), size ENUM('s','m'));
CREATE TABLE bag (n SMALLINT, word CHAR(3));
INSERT INTO item VALUES (1,1,'one','0000-00-00','0000-00-00',1.25,'m'),(2,2,'two','2020-02-29',NULL,NULL,'s'),(3,3,NULL,NULL,NULL,3,NULL);
INSERT INTO bag VALUES (1,'a'),(1,'a'),(2,'b');
-- @wait
SET sql_mode='';
ALTER TABLE item ADD note TEXT, MODIFY a BIGINT COMMENT 'now wide', CHANGE b label VARCHAR(50);
UPDATE item SET a=5000000000, note='n' WHERE id=2;
ALTER TABLE bag ADD extra INT, MODIFY n BIGINT;
DELETE FROM bag WHERE n=1 LIMIT 1;
-- @wait
SET sql_mode='';
ALTER TABLE item DROP label, ADD label INT;
-- @wait
SET sql_mode='';
ALTER TABLE item RENAME COLUMN seen TO last_seen, DROP lost, ADD lost DATE;
ALTER TABLE item CHANGE a note BIGINT, CHANGE note a TEXT, MODIFY price DECIMAL(12,4) FIRST, MODIFY size ENUM('xl','m','s');
SET sql_mode='STRICT_ALL_TABLES';
ALTER TABLE item MODIFY id BIGINT UNSIGNED;
ALTER TABLE item ADD flag BOOL NOT NULL DEFAULT TRUE AFTER id;
DELETE FROM item WHERE id=3;
INSERT INTO item (id,size) VALUES (18446744073709551615,'xl');
ALTER TABLE bag ADD tag VARCHAR(4) NOT NULL DEFAULT 'old' FIRST;
DELETE FROM bag WHERE n=2;
INSERT INTO bag VALUES ('new',1,'a',NULL);
