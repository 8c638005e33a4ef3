-- source: mariadb
-- YEAR(2) is logged like YEAR and selected with two digits. A row reads the same whether it was copied or followed.
CREATE TABLE vintage (id INT PRIMARY KEY, short_y YEAR(2), long_y YEAR, note VARCHAR(9));
CREATE TABLE season (y YEAR(2) PRIMARY KEY, note VARCHAR(9));
CREATE TABLE model (id INT PRIMARY KEY, y YEAR);
INSERT INTO vintage VALUES (1,1999,1999,'a'),(2,2001,0,'b'),(3,'00','00','c'); INSERT INTO season VALUES (1985,'a'),(2005,'b'),(2010,'c');
INSERT INTO model VALUES (1,1950),(2,2050),(3,0);
-- @wait
ALTER TABLE vintage MODIFY note VARCHAR(3);
ALTER TABLE season MODIFY note VARCHAR(3);
ALTER TABLE model MODIFY y YEAR(2), ADD since YEAR(2) DEFAULT 2007;
-- @wait
INSERT INTO vintage VALUES (4,1999,1999,'d');
UPDATE season SET note='new' WHERE note='a'; DELETE FROM season WHERE note='b';
INSERT INTO season VALUES (1955,'d'),(2055,'e'),(2155,'f'); DELETE FROM season WHERE note='e';
