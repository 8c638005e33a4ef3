package io.hivesync.it.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.mysql.SourceKind;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The mirrors here are written by SQL, so that the judge of the product is itself judged without it. */
@ExtendWith(LocalStack.class)
class OracleIT {
    private final Stack stack;
    private final String database = "oracle_" + Long.toHexString(System.nanoTime());

    OracleIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeEach
    void createDatabases() throws Exception {
        stack.mysql().run("CREATE DATABASE " + database);
        stack.hive().run("CREATE DATABASE " + database);
    }

    @AfterEach
    void dropDatabases() throws Exception {
        stack.mysql().run("DROP DATABASE " + database);
        stack.hive().dropDatabase(database);
    }

    @Test
    void acceptsEqualValuesOfEveryKind() throws Exception {
        mysql("""
                SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+08:00';
                CREATE TABLE `All-订` (u BIGINT UNSIGNED, z INT(6) ZEROFILL, d DECIMAL(9,3), wide DECIMAL(50,2) ZEROFILL,
                  f FLOAT, g DOUBLE, tiny DOUBLE, flag BIT(1), bits BIT(8), y YEAR, `A.b` VARCHAR(9) CHARSET latin1,
                  a_b ENUM('x','茶'), _hs_x TEXT, raw BINARY(3), spot POINT, t TIME(2), day DATE, dt DATETIME(6),
                  ts TIMESTAMP(3) NULL, zero DATE, feb DATE, gap DATE, late DATETIME(2), nothing INT, blank TEXT);
                INSERT INTO `All-订` VALUES (18446744073709551615, 7, 1.5, 12.5, 1.2345678, 1.7976931348623157e308,
                  5e-324, 1, 255, 0, 'é', '茶', REPEAT('é', 300), x'FF', POINT(0,0), '-838:59:59', '0007-03-04',
                  '1500-02-10 05:06:00', '2021-06-01 08:00:00.5', '0000-00-00', '2021-02-30', '1582-10-10',
                  '1969-12-31 23:59:59.5', NULL, '');
                CREATE VIEW no_mirror AS SELECT 1 AS n;
                """);
        mirror("all_u8ba2_0123abcd", "All-订", """
                u DECIMAL(20,0), z BIGINT, d DECIMAL(9,3), wide STRING, f FLOAT, g DOUBLE, tiny DOUBLE, flag BOOLEAN,
                bits SMALLINT, y SMALLINT, a_b STRING COMMENT 'two\\nlines', a_b_648f STRING, source_hs_x STRING, raw BINARY,
                spot BINARY, t STRING, `day` DATE, dt TIMESTAMP, ts TIMESTAMP, zero DATE, feb DATE, gap DATE,
                late TIMESTAMP, nothing INT, blank STRING, `_hs_seq` BIGINT
                """, """
                SELECT 18446744073709551615, 7, 1.5, '12.50', CAST('1.2345678' AS FLOAT),
                  CAST('1.7976931348623157e308' AS DOUBLE), CAST('4.9e-324' AS DOUBLE), true, 255, 0, 'é', '茶',
                  REPEAT('é', 300), UNHEX('FF0000'), UNHEX(CONCAT('000000000101000000', REPEAT('00', 16))),
                  '-838:59:59.00', DATE '0007-03-04', TIMESTAMP '1500-02-10 05:06:00', TIMESTAMP '2021-06-01 00:00:00.5',
                  NULL, NULL, NULL, NULL, NULL, '', 1,
                  MAP('zero', '0000-00-00', 'late', '1969-12-31 23:59:59.50', 'feb', '2021-02-30', 'gap', '1582-10-10')
                """);

        assertThat(Oracle.compare(stack, database)).isEqualTo(new Verdict(1, 1, List.of()));
    }

    @Test
    void readsMariaDbsOwnTypesAsText() throws Exception {
        assumeTrue(stack.mysql().source() == SourceKind.MARIADB);
        mysql("""
                CREATE TABLE t (id UUID PRIMARY KEY, addr INET6, doc JSON, tags SET('a','b'));
                INSERT INTO t VALUES ('123e4567-e89b-12d3-a456-426614174000', '2001:db8::1', '{"a":  1}', 'b,a');
                """);
        mirror("t", "t", "id STRING, addr STRING, doc STRING, tags STRING", """
                SELECT '123e4567-e89b-12d3-a456-426614174000', '2001:db8::1', '{"a":  1}', 'a,b', IF(false, MAP('', ''), NULL)
                """);

        assertThat(Oracle.compare(stack, database)).isEqualTo(new Verdict(1, 1, List.of()));
    }

    @Test
    void namesEachValueThatDiffersSlightly() throws Exception {
        mysql("""
                SET sql_mode = '';
                CREATE TABLE t (id INT PRIMARY KEY, same INT, f FLOAT, g DOUBLE, pad TEXT, word TEXT, big TEXT, raw BLOB,
                  dt DATETIME(6), zero DATE);
                INSERT INTO t VALUES (1, 5, 1.2345678, 0.1, 'a ', NULL, REPEAT('a', 300), x'FE', '2020-01-01 00:00:00.000001',
                  '0000-00-00');
                """);
        mirror("t", "t", """
                id INT, same INT, f FLOAT, g DOUBLE, pad STRING, word STRING, big STRING, raw BINARY, dt TIMESTAMP, zero DATE
                """, """
                SELECT 1, 5, 1.23457, CAST('0.10000000000000002' AS DOUBLE), 'a', 'NULL', CONCAT(REPEAT('a', 299), 'A'),
                  UNHEX('FF'), TIMESTAMP '2020-01-01 00:00:00', NULL, IF(false, MAP('', ''), NULL)
                """);

        Verdict verdict = Oracle.compare(stack, database);

        assertThat(verdict.differences()).hasSize(2);
        assertThat(verdict.differences().get(1))
                .startsWith(database + ".t: row id=1: f is 1.2345677614212036 in MySQL")
                .contains(
                        "g is 0.1 in MySQL and 0.10000000000000002 in Hive",
                        "pad is 'a ' in MySQL and 'a' in Hive",
                        "word is NULL in MySQL and 'NULL' in Hive",
                        "big is sha256:",
                        "raw is 0xFE in MySQL and 0xFF in Hive",
                        "dt is 2020-01-01 00:00:00.000001 in MySQL and 2020-01-01 00:00:00 in Hive",
                        "_hs_rescued is {zero=0000-00-00} in MySQL and NULL in Hive")
                .doesNotContain("same");
    }

    @Test
    void countsEqualRowsOfATableWithNoKey() throws Exception {
        mysql("CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (1), (2);");
        mirror("t", "t", "n INT", "SELECT n, IF(false, MAP('', ''), NULL) FROM (SELECT EXPLODE(ARRAY(1, 2, 2)) n) s");

        assertThat(differences())
                .containsExactly(
                        "t: 3 rows in MySQL and 3 in Hive: 1 only in MySQL, 1 only in Hive",
                        "t: only in MySQL: n=1, _hs_rescued=NULL",
                        "t: only in Hive: n=2, _hs_rescued=NULL");
    }

    @Test
    void findsWrongTablesAndColumns() throws Exception {
        mysql("CREATE TABLE absent (a INT); CREATE TABLE ordered (a INT, b INT); CREATE TABLE typed (a INT UNSIGNED);"
                + " CREATE TABLE named (a INT, b INT);");
        createMirror("absent", "another", "a INT");
        createMirror("ordered", "ordered", "b INT, a INT");
        createMirror("typed", "typed", "a INT");
        createMirror("named", "named", "a INT, c INT");

        assertThat(differences())
                .containsExactlyInAnyOrder(
                        "absent: Hive has no table absent whose properties name this source",
                        "another: Hive has the stray mirror absent",
                        "named: the columns are [a, c] in Hive, and should be [a, b]",
                        "typed: column a is int in Hive, and should be bigint");
    }

    @Test
    void refusesADatabaseThatDoesNotExist() {
        assertThatThrownBy(() -> Oracle.compare(stack, database + "x")).hasMessageContaining("Unknown database");
    }

    private List<String> differences() throws Exception {
        return Oracle.compare(stack, database).differences().stream()
                .map(line -> line.replace(database + ".", ""))
                .toList();
    }

    private void mysql(String script) throws IOException {
        stack.mysql().run(script, database);
    }

    private void mirror(String name, String source, String columns, String rows) throws Exception {
        createMirror(name, source, columns);
        stack.hive().run("SET hive.stats.autogather=false; INSERT INTO " + database + "." + name + " " + rows);
    }

    private void createMirror(String name, String source, String columns) throws Exception {
        stack.hive().run("""
                CREATE TABLE %1$s.%2$s (%3$s, `_hs_rescued` MAP<STRING,STRING>) STORED AS ORC TBLPROPERTIES (
                  'transactional'='true', 'hivesync.source.database'='%1$s', 'hivesync.source.table'='%4$s')
                """.formatted(database, name, columns, URLEncoder.encode(source, UTF_8)));
    }
}
