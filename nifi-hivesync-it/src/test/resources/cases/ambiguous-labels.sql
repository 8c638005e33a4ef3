-- about: capture
-- A wrong value becomes the number 0, which reads like the empty label. Two keys that read alike are still two rows.
SET sql_mode='';
CREATE TABLE vote (choice ENUM('yes','') PRIMARY KEY, n INT);
INSERT INTO vote VALUES ('yes',1),('',2),('wrong',3);
-- @wait
UPDATE vote SET n=4 WHERE n=3;
-- A row is found by its very label, also where the collation takes an earlier one for equal.
SET sql_mode='';
CREATE TABLE paint (e ENUM('RED','red'), s SET('RED','red'), PRIMARY KEY (e,s)) CHARSET utf8mb4;
INSERT INTO paint VALUES (1,1),(2,1),(1,2),(2,2);
-- @wait
SET sql_mode=''; ALTER TABLE paint ADD n INT;
