-- copies: none
-- source: mysql-9
CREATE TABLE embedding (id INT PRIMARY KEY, v VECTOR(3));
INSERT INTO embedding VALUES (1,STRING_TO_VECTOR('[1.5,-2,0]')),(2,NULL);
ALTER TABLE embedding ADD w VECTOR;
UPDATE embedding SET w=v;
