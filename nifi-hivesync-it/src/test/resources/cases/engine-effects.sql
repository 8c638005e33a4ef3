-- about: capture
-- What a table holds depends on its engine. CSV keeps six digits of a FLOAT.
CREATE TABLE cache_row (id INT PRIMARY KEY, word VARCHAR(9)) ENGINE=MEMORY;
CREATE TABLE export (id INT NOT NULL, ratio FLOAT NOT NULL, word VARCHAR(9) NOT NULL);
INSERT INTO cache_row VALUES (1,'a'),(2,'b'); INSERT INTO export VALUES (1,1.2345678,'a'),(2,16777215,'b');
-- @wait
DELETE FROM cache_row; INSERT INTO cache_row VALUES (3,'c');
ALTER TABLE export ENGINE=CSV;
INSERT INTO export VALUES (3,7.6543218,'c');
CREATE TABLE stamp (at TIMESTAMP NOT NULL) ENGINE=CSV;
-- @wait
SET time_zone='+05:00'; INSERT INTO stamp VALUES ('2020-01-01 12:00:00'); INSERT INTO export VALUES (4,1.1111111,'d');
