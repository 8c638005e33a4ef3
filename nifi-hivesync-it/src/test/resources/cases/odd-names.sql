-- copies: none
-- Names and comments that would be SQL, or the same name, if they were pasted.
CREATE TABLE `a-b` (id INT PRIMARY KEY, `x.y` INT, `x,y` INT, `_hs_seq` INT, `row__id` INT);
CREATE TABLE `a b` (id INT PRIMARY KEY);
INSERT INTO `a-b` VALUES (1,2,3,4,5); INSERT INTO `a b` VALUES (6);
CREATE TABLE `select` (`it's` INT PRIMARY KEY COMMENT 'it''s ${system:user.name} \\', `price (€)` INT, `100%` INT, `a-b` INT,
  `semi;colon` INT, `back``tick` INT, `back\slash` INT, `a"b` INT, `<c>` INT, `${x}` INT, `1` INT, `f` INT, `seq` INT,
  ` lead` INT, `a--b` INT, `why?` INT) COMMENT '''); DROP TABLE x; --';
INSERT INTO `select` VALUES (1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16),(2,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16);
-- @wait
UPDATE `select` SET `price (€)`=0, `semi;colon`=0, `back``tick`=0, `<c>`=0 WHERE `it's`=1;
DELETE FROM `select` WHERE `it's`=2;
