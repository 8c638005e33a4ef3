-- The same words make different columns in the two sessions.
SET sql_mode = '';
CREATE TABLE wide (amount REAL);
INSERT INTO wide VALUES (0.5);
SET sql_mode = 'REAL_AS_FLOAT';
CREATE TABLE narrow (amount REAL);
INSERT INTO narrow VALUES (0.5);

-- A latin1 client sends the e with an acute accent as the one byte E9.
SET NAMES latin1;
SET @statement = CONCAT('CREATE TABLE menu (caf', _latin1 x'e9', ' INT)');
PREPARE accented FROM @statement;
EXECUTE accented;
INSERT INTO menu VALUES (1);
