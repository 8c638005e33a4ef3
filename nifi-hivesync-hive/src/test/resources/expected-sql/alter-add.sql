-- Hive 2, 3, 4

ALTER TABLE t ADD COLUMNS (`x_drop_table_y_env_home_1e2a` STRING COMMENT 'x\u0027\u0029\u003b DROP TABLE y\u003b -- \u0060\u0024\u007benv:HOME\u007d\u0060 \u005c');
