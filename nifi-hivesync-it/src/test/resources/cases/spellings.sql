-- about: capture
-- copies: none
-- DDL in the many ways that the server takes it.
ALTER DATABASE CHARACTER SET latin1;
CREATE TABLE inherited (id INT KEY, v VARCHAR(9));
ALTER DATABASE DEFAULT COLLATE utf8mb4_bin;
ALTER TABLE inherited ADD still_latin TEXT(70000), ADD own CHAR(3) COLLATE cp1251_bin;
ALTER TABLE inherited ADD wide VARCHAR(9), DEFAULT CHARACTER SET = utf16;
INSERT INTO inherited VALUES (1,'é','€','ж','😀');
CREATE TABLE synonyms (id SERIAL, a INT1, b MIDDLEINT ZEROFILL, c INTEGER(3), d INT8, e BOOLEAN, f DEC, g NUMERIC(7), h FIXED(7,2), i REAL,
  j DOUBLE PRECISION, k FLOAT(30), l FLOAT4, m NATIONAL CHAR VARYING(4), n NCHAR, o LONG VARCHAR, p LONG VARBINARY, q CHAR(2) BYTE,
  r VARCHAR(3) CHARACTER SET binary, s CHARACTER(2) ASCII, t VARCHAR(2) UNICODE, u BLOB(200), v VARCHAR(2) BINARY, w ENUM('a ','b,''c'));
INSERT INTO synonyms VALUES (1,-1,2,3,4,1,6,7,8.5,9.5,1.1,1.1,1.1,'中','é','o','p','q','r','é','中','u','v',2);
/*!40101 CREATE */ TABLE /* no DROP here */ versioned (id INT PRIMARY KEY /*!40101 , seen INT */ /*!999999 , unseen INT */) -- , nor this
  /*!40101 DEFAULT CHARSET=latin1 */;
ALTER TABLE versioned ADD hidden INT DEFAULT 4 INVISIBLE, ADD INDEX (seen), ADD CHECK (id > 0), ADD `first` INT REFERENCES versioned (id) ON DELETE SET NULL FIRST;
INSERT INTO versioned (id,seen) VALUES (1,2);
CREATE TABLE IF NOT EXISTS versioned (other INT);
CREATE VIEW v AS SELECT 1; CREATE PROCEDURE p() DROP TABLE versioned; DROP VIEW v; FLUSH TABLES;
SET sql_mode='ANSI_QUOTES,NO_BACKSLASH_ESCAPES,REAL_AS_FLOAT';
CREATE TABLE "quoted" ("a""b" INT, "key" REAL COMMENT 'c:\', CONSTRAINT "pk" PRIMARY KEY USING BTREE ("a""b" DESC));
INSERT INTO "quoted" VALUES (1,0.1);
ALTER TABLE "quoted" ADD "path" VARCHAR(9) DEFAULT 'c:\new';
