-- source: mysql
-- about: capture
-- copies: none
-- MySQL keeps its generated key ahead of a FIRST column, but only while the key is invisible.
SET sql_generate_invisible_primary_key=ON;
CREATE TABLE hidden (a BIGINT); CREATE TABLE shown (a BIGINT);
ALTER TABLE shown ALTER my_row_id SET VISIBLE;
ALTER TABLE hidden ADD f BIGINT FIRST; ALTER TABLE shown ADD f BIGINT FIRST;
INSERT INTO hidden (f,a) VALUES (7,8); INSERT INTO shown (f,a) VALUES (7,8);
