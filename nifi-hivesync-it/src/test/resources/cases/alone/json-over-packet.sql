-- source: mysql
-- The server answers '' with warning 1301 for JSON beyond max_allowed_packet.
CREATE TABLE big (id INT PRIMARY KEY, j JSON); INSERT INTO big VALUES (1, JSON_ARRAY(REPEAT('a',2000000))), (2, '[1]');
-- @wait
SET GLOBAL max_allowed_packet=1048576;
-- @restart
ALTER TABLE big ADD n INT AS (id + 1);
-- @warning SET GLOBAL max_allowed_packet
SET GLOBAL max_allowed_packet=67108864;
