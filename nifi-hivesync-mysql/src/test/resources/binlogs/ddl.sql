-- Statements that change a table, with a row after each.
CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(10));
INSERT INTO items VALUES (1, 'one');

ALTER TABLE items ADD stock INT NOT NULL DEFAULT 5 AFTER id, MODIFY name VARCHAR(400);
INSERT INTO items VALUES (2, 20, 'two');

-- In this mode, double quotes hold a name and not a string.
SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES';
ALTER TABLE "items" CHANGE "name" "title" VARCHAR(400), DROP "stock";
INSERT INTO items VALUES (3, 'three');

RENAME TABLE items TO goods;
INSERT INTO goods VALUES (4, 'four');

TRUNCATE goods;
INSERT INTO goods VALUES (5, 'five');

DROP TABLE goods;
