-- A foreign key between ENUMs goes by number, so the child's row gets another label than the parent's.
-- MySQL 9.6 refuses such a cascade itself, with "Data truncated".
-- source: mariadb mysql-8.0 mysql-8.4
CREATE TABLE shelf (size ENUM('s','m','l') PRIMARY KEY);
CREATE TABLE crate (size ENUM('small','medium','large'), n INT, PRIMARY KEY (size,n),
  FOREIGN KEY (size) REFERENCES shelf (size) ON UPDATE CASCADE ON DELETE CASCADE);
INSERT INTO shelf VALUES ('s'),('m');
INSERT INTO crate VALUES ('small',1),('medium',2);
-- @wait
UPDATE shelf SET size='l' WHERE size='s';
-- @wait
-- The server also joins an ENUM with an integer, and a SET with a SET.
CREATE TABLE slot (size TINYINT UNSIGNED PRIMARY KEY, FOREIGN KEY (size) REFERENCES shelf (size) ON UPDATE CASCADE ON DELETE CASCADE);
CREATE TABLE tag (t SET('a','b') PRIMARY KEY);
CREATE TABLE tagged (id INT PRIMARY KEY, t SET('b','a'), FOREIGN KEY (t) REFERENCES tag (t) ON DELETE SET NULL);
INSERT INTO slot VALUES (2),(3); INSERT INTO tag VALUES ('a'),('b'); INSERT INTO tagged VALUES (1,'a'),(2,'b');
-- @wait
DELETE FROM shelf WHERE size='m'; DELETE FROM tag WHERE t='a';
