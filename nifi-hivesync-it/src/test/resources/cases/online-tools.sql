-- The statements of gh-ost, which leaves the old table behind, and of pt-online-schema-change. Then two tables trade names.
CREATE TABLE ghost (id INT PRIMARY KEY, v INT); CREATE TABLE percona (id INT PRIMARY KEY, v INT);
CREATE TABLE blue (id INT PRIMARY KEY); CREATE TABLE green (id INT PRIMARY KEY);
INSERT INTO ghost VALUES (1,1),(2,2); INSERT INTO percona VALUES (1,1),(2,2); INSERT INTO blue VALUES (1); INSERT INTO green VALUES (2);
CREATE /* gh-ost */ TABLE _ghost_ghc (id BIGINT AUTO_INCREMENT PRIMARY KEY, hint VARCHAR(64) CHARSET ascii NOT NULL, UNIQUE KEY hint_uidx (hint));
CREATE /* gh-ost */ TABLE _ghost_gho LIKE ghost;
ALTER /* gh-ost */ TABLE _ghost_gho ADD w INT DEFAULT 5, DROP v;
INSERT INTO _ghost_ghc (hint) VALUES ('heartbeat');
INSERT IGNORE INTO _ghost_gho (id) SELECT id FROM ghost;
CREATE TABLE _percona_new (id INT PRIMARY KEY, v INT);
ALTER TABLE _percona_new MODIFY v VARCHAR(9);
CREATE TRIGGER pt_osc_ins AFTER INSERT ON percona FOR EACH ROW REPLACE INTO _percona_new VALUES (NEW.id, NEW.v);
INSERT LOW_PRIORITY IGNORE INTO _percona_new SELECT * FROM percona;
INSERT INTO percona VALUES (3,3);
-- @wait
CREATE /* gh-ost */ TABLE _ghost_del (id INT AUTO_INCREMENT PRIMARY KEY) COMMENT 'ghost-cut-over-sentry';
DROP /* gh-ost */ TABLE _ghost_del;
RENAME /* gh-ost */ TABLE ghost TO _ghost_del, _ghost_gho TO ghost;
DROP /* gh-ost */ TABLE IF EXISTS _ghost_ghc;
RENAME TABLE percona TO _percona_old, _percona_new TO percona;
DROP TABLE IF EXISTS _percona_old;
RENAME TABLE blue TO swap, green TO blue, swap TO green;
INSERT INTO ghost VALUES (3,6); INSERT INTO percona VALUES (4,'four'); INSERT INTO blue VALUES (3);
