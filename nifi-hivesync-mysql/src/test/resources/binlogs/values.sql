-- Values that most applications write, and then those at the edges of their types. Each SELECT names its table first.
SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES';

CREATE TABLE ordinary (
  id INT PRIMARY KEY, tiny TINYINT, small SMALLINT, medium MEDIUMINT, big BIGINT, price DECIMAL(12, 3), weight FLOAT,
  ratio DOUBLE, code CHAR(4), name VARCHAR(300), note TEXT, photo BLOB, born DATE, seen DATETIME(6),
  changed TIMESTAMP(3) NULL, lunch TIME(3), built YEAR, size ENUM('small', 'large'), tags SET('a', 'b', 'c'), bits BIT(10));
INSERT INTO ordinary VALUES
  (1, 7, 300, 70000, 5000000000, 1234.5, 1.5, 0.1, 'ab', 'Zoë 😀', 'a note', x'00ff10', '1999-12-31',
   '2024-02-29 23:59:58.123456', '2021-03-04 05:06:07.89', '12:30:45.5', 2024, 'large', 'a,c', b'1000000101'),
  (2, -7, -300, -70000, -5000000000, -0.001, -0.25, -2.75, '', '', '', '', '1970-01-02',
   '1970-01-01 00:00:01', '2038-01-19 03:14:07', '00:00:00', 1901, 'small', '', b'0');
INSERT INTO ordinary (id) VALUES (3);

CREATE TABLE edges (
  id INT PRIMARY KEY, negative_time TIME, negative_fraction TIME(6), zero_year YEAR, zero_date DATE, zero_datetime DATETIME,
  zero_month DATE, invalid_date DATE, early_date DATE, unsigned_tiny TINYINT UNSIGNED, unsigned_int INT UNSIGNED,
  unsigned_big BIGINT UNSIGNED, wide_text VARCHAR(10) CHARACTER SET utf16, padded BINARY(4), long_decimal DECIMAL(65, 30));
INSERT INTO edges VALUES
  (1, '-01:02:03', '-838:59:58.000001', 0, '0000-00-00', '0000-00-00 00:00:00', '2020-00-10', '2021-02-30', '1000-01-01',
   255, 4294967295, 18446744073709551615, 'Zoë', x'ab00',
   -99999999999999999999999999999999999.000000000000000000000000000001);

SELECT 'ordinary', id, tiny, small, medium, big, price, weight, ratio, code, name, note, HEX(photo), born, seen, changed,
  lunch, built, size, tags, bits + 0 FROM ordinary ORDER BY id;
SELECT 'edges', id, negative_time, negative_fraction, zero_year + 0, zero_date, zero_datetime, zero_month, invalid_date,
  early_date, unsigned_tiny, unsigned_int, unsigned_big, wide_text, HEX(padded), long_decimal FROM edges;
