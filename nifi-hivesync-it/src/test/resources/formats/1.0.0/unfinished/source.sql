CREATE DATABASE probe_mybuml3n; USE probe_mybuml3n;
CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent VALUES (7);
CREATE TABLE child (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE);
INSERT INTO child VALUES (1, 7); DELETE FROM parent;
SET sql_log_bin = 0; CREATE TABLE draft (id INT PRIMARY KEY) SELECT seq id FROM seq_1_to_5000;
SET sql_log_bin = 1; RENAME TABLE draft TO large;
XA START 'sample'; INSERT INTO parent VALUES (8); XA END 'sample'; XA PREPARE 'sample';
XA COMMIT 'sample';
