-- copies: none
-- source: mysql-8.4 mysql-9
-- JSON edited in place, logged as a partial update, and inside a compressed transaction.
CREATE TABLE pref (id INT PRIMARY KEY, j JSON);
INSERT INTO pref VALUES (1,'{"a":"a rather long text","b":["p","q"]}'),(2,'{"o":{"":3}}'),(3,'null'),(4,NULL),
  (5,'[18446744073709551615,-1.5e-7,true,"é\\n😀"]');
UPDATE pref SET j=JSON_SET(j,'$.a','z') WHERE id=1;
SET SESSION binlog_row_value_options=PARTIAL_JSON;
UPDATE pref SET j=JSON_REPLACE(j,'$.b[0]','r') WHERE id=1;
SET SESSION binlog_transaction_compression=ON;
INSERT INTO pref VALUES (6,JSON_ARRAY(REPEAT('x',5000)));
SET gtid_next='AUTOMATIC:nightly';
INSERT INTO pref VALUES (7,'{}');
-- @restart
INSERT INTO pref VALUES (8,'[]');
