-- Column names that Hive takes for equal, cannot spell, hides from SELECT * or cannot compact.
CREATE TABLE sehir (`İl` INT PRIMARY KEY, `ılık` INT, `ilik` INT);
CREATE TABLE tick (id INT PRIMARY KEY, ```a``` INT, a INT, ```` INT);
CREATE TABLE sheet (id INT PRIMARY KEY, `Price (€) %` INT, `owner's` INT, `a;b` INT, a_b INT, ` name` INT, `%` INT, `#` INT,
  `two
lines` DATE, `नाम` INT, `m²` INT, `名称（元）` INT, `us$ total` INT, `'hs'seq` INT, `_hſ_seq` INT, `row__ıd` INT);
CREATE TABLE keyless (`a-b` INT, `σ` INT, `ς` INT);
SET sql_mode = '';
INSERT INTO sehir VALUES (1,2,3), (4,5,6); INSERT INTO tick VALUES (1,2,3,4); INSERT INTO keyless VALUES (1,2,3), (4,5,6);
INSERT INTO sheet VALUES (1,2,3,4,5,6,7,8,'0000-00-00',10,11,12,13,14,15,16);
-- @wait
UPDATE sehir SET ilik = 7 WHERE `İl` = 1; DELETE FROM sehir WHERE `İl` = 4; DELETE FROM keyless WHERE `ς` = 3;
ALTER TABLE tick CHANGE ```a``` `b/c` INT, ADD `x	y` INT DEFAULT 5; INSERT INTO tick VALUES (2,3,4,5,6);
ALTER TABLE sheet DROP `owner's`; UPDATE sheet SET `Price (€) %` = 0;
