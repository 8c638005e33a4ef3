-- source: mariadb
-- about: capture
-- A generated column changes through a statement that does not name it.
CREATE TABLE parcel (grams INT, doubled INT AS (grams * 2) VIRTUAL, id INT PRIMARY KEY);
INSERT INTO parcel (grams,id) VALUES (1,1);
-- @wait
ALTER TABLE parcel DROP grams, ADD grams INT DEFAULT 50;
-- Without a key, a row is known by its values, and the image of a delete has a stored one computed anew.
CREATE TABLE visit (at TIMESTAMP NULL, h INT AS (HOUR(at)) STORED);
INSERT INTO visit (at) VALUES ('2020-01-01 12:00:00'),('2020-01-02 12:00:00');
-- @wait
SET time_zone='+05:00'; DELETE FROM visit LIMIT 1;
