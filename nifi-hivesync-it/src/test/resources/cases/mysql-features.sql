-- about: capture
-- copies: none
-- source: mysql-8.0 mysql-8.4 mysql-9
-- Columns and keys that MySQL adds by itself, and clauses that only it has.
CREATE TABLE doc (id INT PRIMARY KEY, tags JSON, spot POINT SRID 4326, INDEX ((id + 1)), INDEX ((CAST(tags AS UNSIGNED ARRAY))));
INSERT INTO doc VALUES (1,'[1,2]',ST_SRID(POINT(1,2),4326));
ALTER TABLE doc ADD note TEXT DEFAULT ('none'), ADD meta JSON NOT NULL, ADD shapes GEOMCOLLECTION, ADD CONSTRAINT sane CHECK (id > 0) NOT ENFORCED;
ALTER TABLE doc ALTER note SET INVISIBLE, ALTER CHECK sane ENFORCED;
INSERT INTO doc (id,tags,meta) VALUES (2,'[]','{}');
SET sql_generate_invisible_primary_key=ON;
CREATE TABLE unkeyed (n INT);
INSERT INTO unkeyed VALUES (1),(1);
ALTER TABLE unkeyed ADD m INT DEFAULT 3, ALGORITHM=INSTANT;
DELETE FROM unkeyed LIMIT 1;
