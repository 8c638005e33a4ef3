-- The ways in which a transaction can end.
CREATE TABLE orders (id INT PRIMARY KEY, state VARCHAR(20));
CREATE TABLE notes (line VARCHAR(20));

BEGIN;
INSERT INTO orders VALUES (1, 'new'), (2, 'new');
INSERT INTO notes VALUES ('first');
UPDATE orders SET state = 'paid' WHERE id = 1;
COMMIT;

BEGIN;
DELETE FROM orders;
ROLLBACK;

BEGIN;
UPDATE orders SET id = 3 WHERE id = 2;
SAVEPOINT Halfway;
INSERT INTO orders VALUES (4, 'undone');
ROLLBACK TO halfway;
UPDATE notes SET line = 'second';
COMMIT;

XA START 'refused';
INSERT INTO orders VALUES (5, 'undone');
XA END 'refused';
XA PREPARE 'refused';
XA ROLLBACK 'refused';

XA START 'direct';
DELETE FROM orders WHERE id = 1;
XA END 'direct';
XA COMMIT 'direct' ONE PHASE;
