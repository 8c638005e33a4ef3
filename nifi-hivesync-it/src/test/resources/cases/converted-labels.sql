-- about: capture
-- The server converts the text of a table and not the labels of its ENUMs and SETs, so those come to read otherwise.
CREATE TABLE narrow (id INT PRIMARY KEY, e ENUM('red','é'), word VARCHAR(5)) CHARSET utf8mb4;
CREATE TABLE wide (id INT PRIMARY KEY, s SET('ab','cd'));
INSERT INTO narrow VALUES (1,'é','é'); INSERT INTO wide VALUES (1,'ab,cd');
-- @wait
SET sql_mode='';
ALTER TABLE narrow CONVERT TO CHARACTER SET latin1;
ALTER TABLE wide CONVERT TO CHARACTER SET utf16;
INSERT INTO narrow VALUES (2,2,'b');
