-- A virtual column is computed as it is read, and is NULL with warning 1301 beyond max_allowed_packet. A warning of a conversion is no fault.
CREATE TABLE big (n INT); CREATE TABLE odd (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO big VALUES (2000000), (1); INSERT INTO odd VALUES (1, '7 up');
-- @stop
SET sql_mode = ''; ALTER TABLE big ADD v LONGTEXT AS (REPEAT('a', n)) VIRTUAL; ALTER TABLE odd ADD n INT AS (v + 1) VIRTUAL;
SET GLOBAL max_allowed_packet=1048576;
-- @start
-- @warning SET GLOBAL max_allowed_packet
SET GLOBAL max_allowed_packet=DEFAULT;
