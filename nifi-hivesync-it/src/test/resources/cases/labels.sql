-- about: capture
-- The catalog shows a label beyond U+FFFF as a question mark.
SET NAMES utf8mb4;
CREATE TABLE mood (id INT PRIMARY KEY, e ENUM('😀','why?','it''s','a\\b','x,y'), s SET('😀','b','😎x')) CHARSET utf8mb4;
INSERT INTO mood VALUES (1,3,'b'),(2,4,''),(3,5,NULL);
-- @wait
INSERT INTO mood VALUES (4,1,7),(5,2,4);
