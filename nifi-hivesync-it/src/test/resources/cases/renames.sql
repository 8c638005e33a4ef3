-- copies: none
-- Tables take their rows along to new names, and others take the names that they left.
CREATE TABLE first (id INT PRIMARY KEY, v INT); CREATE TABLE Upper (n INT); CREATE TABLE shown (id INT PRIMARY KEY);
INSERT INTO first VALUES (1,1); INSERT INTO Upper VALUES (1); INSERT INTO shown VALUES (1);
-- @wait
INSERT INTO first VALUES (2,2);
RENAME TABLE first TO second, second TO third, Upper TO upper, shown TO _hidden;
UPDATE third SET v=9 WHERE id=1;
CREATE TABLE first LIKE third; INSERT INTO first VALUES (7,7);
-- @wait
ALTER TABLE third ADD w INT, RENAME TO second; INSERT INTO second VALUES (3,3,3);
DROP TABLE first; RENAME TABLE second TO first; DELETE FROM first WHERE id=2;
INSERT INTO upper VALUES (1); INSERT INTO _hidden VALUES (2);
