package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Seeded random values of each type: the binlog and a copy in small chunks must both give what SELECT prints. */
@Tag("source")
@ExtendWith(LocalStack.class)
class ValuesIT {
    private static final int ROWS = 300;
    private static final String DIGITS =
            "CONCAT(CRC32(n), CRC32(n + 1), CRC32(n + 2), CRC32(n + 3), CRC32(n + 4), CRC32(n + 5))";
    private static final String SIGN = "IF(n % 2, '-', '')";
    private static final String MOMENT =
            "CONCAT(LPAD(CRC32(n) % 10000, 4, '0'), '-', n % 13, '-', n % 32, ' ', n % 24, ':', n % 60, ':', n % 59, '.', CRC32(n) % 1000000)";
    private static final String SPAN = "CONCAT(" + SIGN
            + ", IF(n % 3, CRC32(n) % 838, 0), ':', n % 5, ':', n % 7, '.', IF(n % 4, CRC32(n) % 1000000, 0))";
    private static final String BITS = "CAST(CONV(LEFT(SHA2(n, 256), 16), 16, 10) AS UNSIGNED)";

    private final MySqlServer source;
    private final Probe probe;

    ValuesIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, 8 << 10);
        probe.catchUp();
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private static String decimal(int precision, int scale) {
        return "DECIMAL(" + precision + "," + scale + ")|CONCAT(" + SIGN + ", '0', LEFT(" + DIGITS + ", n % "
                + (precision - scale + 1) + "), '.', REPEAT('0', n % 3), LEFT(" + DIGITS + ", n % 31))";
    }

    @Test
    void numbers() throws Exception {
        List<String> columns = new ArrayList<>();
        Map.of("TINYINT", 8, "SMALLINT", 16, "MEDIUMINT", 24, "INT", 32, "BIGINT", 64)
                .forEach((type, bits) -> {
                    columns.add(type + " UNSIGNED|" + BITS + " >> " + (64 - bits));
                    columns.add(type + "|CAST(" + BITS + " >> " + (64 - bits) + " AS DECIMAL(30)) - "
                            + BigInteger.ONE.shiftLeft(bits - 1));
                });
        Stream.of(2, 7, 8, 9, 31, 32, 63, 64)
                .forEach(bits ->
                        columns.add("BIT(" + bits + ")|" + BITS + " >> " + (64 - bits) + "|CAST(v AS UNSIGNED)"));
        columns.addAll(List.of(
                decimal(1, 0),
                decimal(5, 5),
                decimal(9, 0),
                decimal(18, 9),
                decimal(20, 1),
                decimal(38, 10),
                decimal(65, 30)));
        columns.add("DECIMAL(8,2) ZEROFILL|n / 7|v + 0");
        columns.add("INT(9) ZEROFILL|n|v + 0");
        assertBothWaysMatchSelect(columns);
    }

    @Test
    @Tag("mysql")
    void datesAndTimes() throws Exception {
        List<String> columns = new ArrayList<>(List.of("DATE|" + MOMENT, "YEAR|IF(n % 9, 1901 + n % 255, 0)|v + 0"));
        for (int scale = 0; scale <= 6; scale++) {
            columns.add("DATETIME(" + scale + ")|" + MOMENT);
            columns.add("TIME(" + scale + ")|" + SPAN);
            columns.add("TIMESTAMP(" + scale + ") NULL|IF(n % 50, FROM_UNIXTIME(CRC32(n) / 2.000001), 0)");
        }
        assertBothWaysMatchSelect(columns);
    }

    @Test
    void labelsAndCollatedText() throws Exception {
        String many =
                IntStream.range(0, 300).mapToObj(i -> "'" + (999 - i) + "x'").collect(joining(","));
        String bits =
                IntStream.range(0, 64).mapToObj(i -> "'" + (99 - i) + "x'").collect(joining(","));
        String words =
                "CONCAT(ELT(1 + n % 7, 'a', 'A', 'á', 'B', 'ß', 'ss', ''), ELT(1 + n % 5, '', ' ', CHAR(9 USING utf8mb4), 'z', '😀'))";
        assertBothWaysMatchSelect(List.of(
                "ENUM('z','a','m')|n % 4",
                "ENUM(" + many + ")|1 + n",
                "SET('z','a','m')|n % 8",
                "SET(" + bits + ")|" + BITS + " >> 1",
                "VARCHAR(9) COLLATE utf8mb4_unicode_ci|" + words,
                "VARCHAR(70) COLLATE utf8mb4_bin|" + words,
                "CHAR(255) CHARSET utf8mb4|" + words,
                "CHAR(4) CHARSET utf16|" + words,
                "VARCHAR(4) COLLATE latin1_german2_ci|" + words));
    }

    @Test
    void mariaDbsAddresses() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "types of MariaDB");
        String sparse = IntStream.range(0, 8)
                .mapToObj(i -> "IF(n & " + (1 << i) + ", IF(n % 3, LEFT(SHA2(n, 256), 4), 'ffff'), '0')")
                .collect(joining(", ':', ", "CONCAT(", ")"));
        assertBothWaysMatchSelect(
                List.of(
                        "INET6|" + sparse,
                        "INET4|INET_NTOA(CRC32(n) << n % 24 & 0xffffffff)",
                        "UUID|CONCAT(LEFT(SHA2(n, 256), 12), 1 + n % 7, 'abc8', IF(n % 2, '000000000000000', RIGHT(SHA2(n, 256), 15)))"));
    }

    @Test
    @Tag("mysql")
    void mySqlsJson() throws Exception {
        assumeTrue(!Sources.isMariaDb(source), "MariaDB's JSON is text");
        probe.run(
                "CREATE TABLE doc (id INT PRIMARY KEY, j JSON); INSERT INTO doc SELECT n, JSON_OBJECT('', NULL, CONCAT('k\"', n), JSON_ARRAY("
                        + "TRUE, n - 150, " + BITS + " >> n % 64, -CAST(" + BITS
                        + " >> 1 + n % 63 AS SIGNED), POW(-1.37, n - 150), POW(10, n - 150), n / 7,"
                        + " CONCAT('é😀/', CHAR(n % 128 USING utf8mb4)), JSON_OBJECT(), CAST('2024-02-29' AS DATE), CAST('-12:00:00.5' AS TIME(1)),"
                        + " CAST('2024-02-29 01:02:03.04' AS DATETIME(2)), UNHEX(REPEAT(LEFT(SHA2(n, 256), 32), n % 6)), REPEAT('x', IF(n % 100, n, 70000)), 70000))"
                        + " FROM " + Numbers.below(ROWS)
                        + "; INSERT INTO doc VALUES (-1, '1'), (-2, '\"a\"'), (-3, 'null'), (-4, '-0.0');");
        assertBothWays(Map.of("doc", "SELECT id, CAST(j AS CHAR) FROM " + probe.database + ".doc"));
    }

    @Test
    void everyCharacterSet() throws Exception {
        Map<String, String> queries = new HashMap<>();
        StringBuilder script = new StringBuilder(
                "SET sql_mode = '', group_concat_max_len = 1000000; CREATE TEMPORARY TABLE every AS SELECT n DIV 1024 id,"
                        + " GROUP_CONCAT(CONVERT(CHAR(n USING utf32) USING utf8mb4) SEPARATOR '') v FROM "
                        + Numbers.below(70_000)
                        + " WHERE n NOT BETWEEN 0xD800 AND 0xDFFF GROUP BY 1;");
        for (List<String> row : Sources.select(source, "SHOW CHARACTER SET WHERE Charset <> 'binary'")) {
            String table = "in_" + row.get(0);
            script.append("CREATE TABLE " + table + " (id INT PRIMARY KEY, v TEXT CHARSET " + row.get(0)
                    + "); INSERT INTO " + table + " SELECT * FROM every;");
            queries.put(table, "SELECT id, CONVERT(v USING utf8mb4) FROM " + probe.database + "." + table);
        }
        probe.run(script.toString());

        assertThat(queries).hasSizeGreaterThan(35);
        assertBothWays(queries);
    }

    /** Each column is "type|value" or "type|value|how to print v". It leads the key, so that copies page by it. */
    private void assertBothWaysMatchSelect(List<String> columns) throws Exception {
        Map<String, String> queries = new HashMap<>();
        StringBuilder script = new StringBuilder("SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00';");
        for (String column : columns) {
            String[] parts = column.split("\\|");
            String table = "t" + queries.size();
            script.append("CREATE TABLE " + table + " (v " + parts[0].replace(" NULL", " DEFAULT 0")
                    + ", id INT, PRIMARY KEY (v, id)); INSERT INTO " + table + " SELECT " + parts[1] + ", n FROM "
                    + Numbers.below(ROWS) + ";");
            queries.put(
                    table,
                    "SELECT CONVERT(CONCAT(" + (parts.length > 2 ? parts[2] : "v") + ") USING utf8mb4), id FROM "
                            + probe.database + "." + table);
        }
        probe.run(script.toString());
        assertBothWays(queries);
    }

    private void assertBothWays(Map<String, String> queries) throws Exception {
        for (String way : List.of("binlog", "copy")) {
            probe.catchUp();
            for (Map.Entry<String, String> table : queries.entrySet()) {
                List<List<String>> expected = Sources.select(source, table.getValue());
                assertThat(expected).isNotEmpty();
                assertThat(probe.hasCopied(table.getKey()))
                        .as("%s", probe.messages)
                        .isEqualTo(way.equals("copy"));
                assertThat(probe.rows(table.getKey()))
                        .as("%s by %s", table.getValue(), way)
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
            probe.restartFrom(Map.of());
            probe.batches.clear();
        }
    }
}
