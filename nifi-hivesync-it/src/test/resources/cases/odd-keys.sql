-- copies: none
-- Keys that Hive's own columns cannot tell apart, and keys that are not primary.
SET sql_mode='ALLOW_INVALID_DATES';
CREATE TABLE due (day DATE PRIMARY KEY, n INT);
INSERT INTO due VALUES ('0000-00-00',1),('2023-02-30',2),('2023-02-31',3),('2023-03-01',4);
CREATE TABLE glyph (k VARCHAR(2) CHARSET cp932 COLLATE cp932_bin PRIMARY KEY, n INT);
INSERT INTO glyph VALUES (x'81E6',1),(x'879A',2),(x'FA5B',3);
CREATE TABLE spaced (k VARBINARY(4), f FLOAT, big DECIMAL(50,1), n INT, PRIMARY KEY (k,f,big));
INSERT INTO spaced VALUES ('a',0.1,1e45,1),('a ',0.1,1e45,2),('',0.1,0,3);
CREATE TABLE badge (maybe INT UNIQUE, code CHAR(3) NOT NULL UNIQUE, n INT);
INSERT INTO badge VALUES (NULL,'a',1),(NULL,'b',2);
CREATE TABLE link (a INT, b INT, PRIMARY KEY (b,a));
INSERT INTO link VALUES (1,1),(1,2);
CREATE TABLE tally (raw BLOB, f DOUBLE, day DATE) ENGINE=MyISAM;
INSERT INTO tally VALUES ('',0.1,'0000-00-00'),('',0.1,'0000-00-00'),(NULL,0.1,'2023-02-30'),(NULL,0.1,'2023-02-31');
-- @wait
SET sql_mode='ALLOW_INVALID_DATES';
DELETE FROM due WHERE n=2; UPDATE due SET n=9 WHERE n=1;
DELETE FROM glyph WHERE n=1; UPDATE glyph SET n=9 WHERE n=3;
DELETE FROM spaced WHERE n=1; UPDATE spaced SET n=9 WHERE n=3;
UPDATE badge SET code='c' WHERE n=1;
UPDATE link SET a=5 WHERE b=2;
DELETE FROM tally WHERE raw='' LIMIT 1; DELETE FROM tally WHERE DAY(day)=31;
