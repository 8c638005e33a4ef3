-- about: capture
-- The server maps old rows to new labels by the column's collation, so 'open' becomes 'OPEN'.
CREATE TABLE ticket (id INT PRIMARY KEY, state ENUM('open','done')) CHARSET utf8mb4;
INSERT INTO ticket VALUES (1,'open'),(2,'done');
-- @wait
SET sql_mode='';
ALTER TABLE ticket MODIFY state ENUM('OPEN','open','done');
CREATE TABLE flags (id INT PRIMARY KEY, f SET('x','y')) CHARSET utf8mb4;
CREATE TABLE accent (id INT PRIMARY KEY, e ENUM('é','b')) CHARSET utf8mb4;
CREATE TABLE cased (id INT PRIMARY KEY, e ENUM('a','A') COLLATE utf8mb4_bin);
CREATE TABLE added (id INT PRIMARY KEY) CHARSET utf8mb4;
INSERT INTO flags VALUES (1,'x,y'); INSERT INTO accent VALUES (1,'é'); INSERT INTO cased VALUES (1,'a'),(2,'A'); INSERT INTO added VALUES (1);
-- @wait
SET sql_mode='';
ALTER TABLE flags MODIFY f SET('X','x','y');
ALTER TABLE accent MODIFY e ENUM('e','é','b');
ALTER TABLE cased MODIFY e ENUM('z','a','A') COLLATE utf8mb4_general_ci;
ALTER TABLE added ADD e ENUM('e','é') DEFAULT 'é';
