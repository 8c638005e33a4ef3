-- source: mariadb
-- copies: none
-- Tables from before MariaDB 10.1 keep their times in layouts whose width the binlog does not give.
SET GLOBAL mysql56_temporal_format=OFF;
CREATE TABLE o (id INT PRIMARY KEY, at DATETIME(6));
CREATE TABLE old_datetime (d0 DATETIME(0) NULL, d1 DATETIME(1) NULL, d2 DATETIME(2) NULL, d3 DATETIME(3) NULL, d4 DATETIME(4) NULL, d5 DATETIME(5) NULL, d6 DATETIME(6) NULL, id INT PRIMARY KEY);
SET sql_mode='', @a='9999-12-31 23:59:59.999999', @b='0000-00-00 00:00:00', @c='2020-00-31 03:04:05.678901';
INSERT INTO old_datetime VALUES (@a,@a,@a,@a,@a,@a,@a,0),(@b,@b,@b,@b,@b,@b,@b,1),(@c,@c,@c,@c,@c,@c,@c,2);
CREATE TABLE old_timestamp (d0 TIMESTAMP(0) NULL, d1 TIMESTAMP(1) NULL, d2 TIMESTAMP(2) NULL, d3 TIMESTAMP(3) NULL, d4 TIMESTAMP(4) NULL, d5 TIMESTAMP(5) NULL, d6 TIMESTAMP(6) NULL, id INT PRIMARY KEY);
SET sql_mode='', @a='2038-01-18 03:14:07.999999', @b=0, @c='1971-01-02 03:04:05.078901';
INSERT INTO old_timestamp VALUES (@a,@a,@a,@a,@a,@a,@a,0),(@b,@b,@b,@b,@b,@b,@b,1),(@c,@c,@c,@c,@c,@c,@c,2);
CREATE TABLE old_time (d0 TIME(0) NULL, d1 TIME(1) NULL, d2 TIME(2) NULL, d3 TIME(3) NULL, d4 TIME(4) NULL, d5 TIME(5) NULL, d6 TIME(6) NULL, id INT PRIMARY KEY);
SET sql_mode='', @a='838:59:59.999999', @b='-838:59:59.999999', @c='-00:00:00.678901';
INSERT INTO old_time VALUES (@a,@a,@a,@a,@a,@a,@a,0),(@b,@b,@b,@b,@b,@b,@b,1),(@c,@c,@c,@c,@c,@c,@c,2);
CREATE TABLE history (id INT PRIMARY KEY) WITH SYSTEM VERSIONING; INSERT INTO history VALUES (1),(2); DELETE FROM history WHERE id=1;
SET GLOBAL mysql56_temporal_format=ON;
INSERT INTO o VALUES (1,'2020-01-02 03:04:05.678901');
-- @wait
INSERT INTO o VALUES (2,'2021-01-02 03:04:05.678901');
-- @wait
UPDATE o SET at='2022-01-02 03:04:05.678901' WHERE id=1;
