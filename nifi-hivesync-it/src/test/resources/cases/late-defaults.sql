-- source: mysql
-- about: capture
-- MySQL checks a default in parentheses only as it fills each row, and outside strict mode it then cuts the value to fit.
CREATE TABLE tiny (id INT PRIMARY KEY); CREATE TABLE dated LIKE tiny; CREATE TABLE worded LIKE tiny;
INSERT INTO tiny VALUES (1); INSERT INTO dated VALUES (1); INSERT INTO worded VALUES (1);
-- @wait
SET sql_mode='';
ALTER TABLE tiny ADD n TINYINT DEFAULT (300);
ALTER TABLE dated ADD d DATE DEFAULT ('2020-02-30');
ALTER TABLE worded ADD w VARCHAR(2) DEFAULT ('abc');
