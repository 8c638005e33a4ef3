-- source: mysql
-- The generated key is hidden and comes first. A session that did not see it would turn the row (300,400) into (2,300).
SET GLOBAL show_gipk_in_create_table_and_information_schema=OFF;
-- @restart
SET SESSION sql_generate_invisible_primary_key=ON, show_gipk_in_create_table_and_information_schema=OFF;
CREATE TABLE link (a BIGINT, b BIGINT); INSERT INTO link VALUES (100,200);
-- @wait
INSERT INTO link VALUES (300,400),(500,600); DELETE FROM link WHERE a=100;
-- @wait
SET GLOBAL show_gipk_in_create_table_and_information_schema=ON;
