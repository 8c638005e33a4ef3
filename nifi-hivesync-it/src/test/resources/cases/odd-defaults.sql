-- about: capture
-- The server may mangle a default in parentheses. Outside strict mode, a rebuild zeroes the dates that no calendar has.
SET sql_mode='ALLOW_INVALID_DATES';
CREATE TABLE slash (id INT PRIMARY KEY);
CREATE TABLE leap (id INT PRIMARY KEY, d DATE, t DATETIME); CREATE TABLE finer LIKE leap;
INSERT INTO slash VALUES (1);
INSERT INTO leap VALUES (1,'2020-02-30','2020-00-10 01:02:03'); INSERT INTO finer VALUES (1,NULL,'2021-04-31 01:02:03');
-- @wait
SET sql_mode='';
ALTER TABLE slash ADD s TEXT DEFAULT ('it''s c:\\n');
ALTER TABLE finer MODIFY t DATETIME(3);
SET sql_mode='NO_ZERO_IN_DATE';
ALTER TABLE leap ADD n INT, ALGORITHM=COPY;
