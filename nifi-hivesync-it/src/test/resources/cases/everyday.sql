-- about: capture
-- copies: none
-- The ALTERs of an ordinary release cost no copy, also beside generated columns and dates.
CREATE TABLE line (id INT PRIMARY KEY, qty INT, price DECIMAL(8,2), total DECIMAL(12,2) AS (qty * price) STORED, note VARCHAR(9),
  sku VARCHAR(9), loud VARCHAR(9) AS (UPPER(sku)) VIRTUAL, state ENUM('new','发货'), made DATETIME, seen TIMESTAMP NULL) CHARSET utf8mb4;
CREATE TABLE plain (id INT PRIMARY KEY, f FLOAT, day DATE, word CHAR(3));
CREATE TABLE sehir (`İl` INT PRIMARY KEY, `ılık` INT, `ilik` INT);
INSERT INTO line (id,qty,price,note,sku,state,made,seen) VALUES (1,2,1.25,'n ','ab','发货','2020-02-29 01:02:03','2020-02-29 01:02:03');
INSERT INTO plain VALUES (1,1.2345678,'2020-01-31','a'); INSERT INTO sehir VALUES (1,2,3);
-- @wait
ALTER TABLE line ADD memo TEXT DEFAULT ('none'), ADD INDEX (sku);
ALTER TABLE line MODIFY note VARCHAR(200) COMMENT 'longer', MODIFY state ENUM('new','发货','退货');
ALTER TABLE line MODIFY made DATETIME(3), MODIFY seen TIMESTAMP(3) NULL, RENAME COLUMN memo TO remark;
ALTER TABLE line FORCE, ALGORITHM=COPY; ALTER TABLE line ROW_FORMAT=DYNAMIC, AUTO_INCREMENT=9; OPTIMIZE TABLE line;
SET sql_mode='';
ALTER TABLE plain ENGINE=MyISAM; ALTER TABLE plain ENGINE=InnoDB, CONVERT TO CHARACTER SET utf8mb4;
ALTER TABLE sehir DROP `ilik`, MODIFY `ıLıK` BIGINT;
