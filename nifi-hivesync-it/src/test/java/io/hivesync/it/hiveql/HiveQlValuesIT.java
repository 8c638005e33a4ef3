package io.hivesync.it.hiveql;

import static io.hivesync.it.hiveql.Put.ACID;
import static io.hivesync.it.hiveql.Put.as;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.hive.HiveServer;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.LogMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values reach Hive exactly, or their FlowFile fails. */
@ExtendWith(LocalStack.class)
class HiveQlValuesIT {
    private static final List<String> TEXTS = List.of(
            "O'Neil",
            "C:\\new\\table",
            "ends in \\",
            "${env:HOME}",
            "${system:user.name}",
            "a;b?c -- d",
            "a\nb\1c\t\r\32",
            "\\N",
            "",
            "null",
            "😀 中文",
            "x\0" + "17",
            "'); drop table t; --",
            "  padded  ",
            "~",
            "a,b!c",
            "\\u0041%_\"");

    private final Put put;

    HiveQlValuesIT(HiveServer hive) throws Exception {
        put = new Put(hive);
    }

    @AfterEach
    void close() throws Exception {
        put.close();
    }

    private static String hex(String text) {
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8));
    }

    @Test
    void textIsNeverAlteredInABatchOrInAStatementOfItsOwn() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID);
        List<String> expected = new ArrayList<>();
        List<String> selects = new ArrayList<>();
        for (int i = 0; i < TEXTS.size(); i++) {
            put.enqueue("INSERT INTO t VALUES (?, ?)", i, TEXTS.get(i));
            selects.add((100 + i) + ", ?");
            expected.addAll(List.of(i + "|" + hex(TEXTS.get(i)), (100 + i) + "|" + hex(TEXTS.get(i))));
        }
        put.enqueue(
                "INSERT INTO t SELECT stack(" + TEXTS.size() + ", " + String.join(", ", selects) + ")",
                TEXTS.toArray());

        put.runAll();

        assertThat(put.hive("SELECT id, hex(v) FROM t")).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(put.sent("INSERT")).hasSize(2).noneMatch(sql -> sql.contains("${"));
    }

    @Test
    void nullAndTheEmptyStringAndTheWordNullStayDistinct() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'");
        List<String> spellings = List.of("null", "\"\"", "\"null\"");
        for (int i = 0; i < spellings.size(); i++) {
            put.runner.enqueue(
                    "INSERT INTO t VALUES (" + i + ", ?)",
                    Map.of(
                            "hiveql.args.1.column",
                            "[{\"name\":\"v\",\"column_type\":12,\"value\":" + spellings.get(i) + "}]"));
        }
        put.enqueue("INSERT INTO t VALUES (?, ?)", 3, null);
        put.enqueue("INSERT INTO t VALUES (?, ?)", 4, "");

        put.runAll();

        assertThat(put.hive("SELECT id, length(v) FROM t"))
                .containsExactlyInAnyOrder("0|NULL", "1|0", "2|4", "3|NULL", "4|0");
    }

    @Test
    void bytesTimesAndDatesAsTextOrMillisecondsBindExactly() throws Exception {
        put.hive("CREATE TABLE t (b BINARY, tm STRING, d1 DATE, d2 DATE, ts1 TIMESTAMP, ts2 TIMESTAMP, ts3 TIMESTAMP,"
                + " ok BOOLEAN, small TINYINT, big BIGINT, n DECIMAL(38,10), f FLOAT, g DOUBLE, h DOUBLE, c CHAR(3))"
                + ACID);
        Object[] values = {
            as(JDBCType.BINARY, "ADE3gP8="),
            as(JDBCType.TIME, "-838:59:59.50"),
            as(JDBCType.DATE, "0001-01-01"),
            as(JDBCType.DATE, 1709164800000L),
            as(JDBCType.TIMESTAMP, "2024-03-10 02:30:00.123456789"),
            as(JDBCType.TIMESTAMP, -1500),
            as(JDBCType.TIMESTAMP, "2024-01-01T00:30:00+01:00"),
            as(JDBCType.BIT, "false"),
            as(JDBCType.TINYINT, -128),
            as(JDBCType.BIGINT, Long.MIN_VALUE),
            as(JDBCType.DECIMAL, "-9999999999999999999999999999.0000000001"),
            as(JDBCType.REAL, "1.1"),
            as(JDBCType.DOUBLE, "4.9E-324"),
            as(JDBCType.DOUBLE, "-Infinity"),
            as(JDBCType.CHAR, "é")
        };
        String marks = String.join(",", Collections.nCopies(values.length, "?"));
        put.enqueue("INSERT INTO t VALUES (" + marks + ")", values);
        put.enqueue("INSERT INTO t SELECT " + marks, values);

        put.runAll();

        String row =
                "00313780FF|-838:59:59.50|0001-01-01|2024-02-29|2024-03-10 02:30:00.123456789|1969-12-31 23:59:58.5"
                        + "|2023-12-31 23:30:00|false|-128|-9223372036854775808|-9999999999999999999999999999.0000000001|1.1"
                        + "|4.9E-324|-Infinity|é";
        assertThat(put.hive(
                        "SELECT hex(b), tm, string(d1), string(d2), string(ts1), string(ts2), string(ts3), ok, small,"
                                + " big, n, string(f), g, h, string(c) FROM t"))
                .containsExactly(row, row);
    }

    @Test
    void aValueThatHiveWouldChangeFailsAloneAndIsNotQuoted() throws Exception {
        put.hive("CREATE TABLE t (n TINYINT, v VARCHAR(3), m DECIMAL(4,2), d DATE)" + ACID);
        String insert = "INSERT INTO t VALUES (?, ?, ?, ?)";
        put.enqueue(insert, 1, "abc", "1.50", "2024-02-29");
        put.enqueue(insert, 31337, null, null, null);
        put.enqueue(insert, "secret", null, null, null);
        put.enqueue(insert, 2, "secret", null, null);
        put.enqueue(insert, 2, null, "1.31337", null);
        put.enqueue(insert, 2, null, null, as(JDBCType.DATE, "2023-02-29"));
        put.enqueue("INSERT INTO t VALUES (31337, NULL, NULL, NULL)");
        put.enqueue("UPDATE t SET v = ? WHERE n = 1", "secret");
        put.enqueue("INSERT INTO t VALUES (2, 'a'secret'b', NULL, NULL)");
        put.enqueue(insert, 3, null, null, null);

        put.run();

        assertThat(put.errors("failure"))
                .zipSatisfy(
                        List.of(
                                "column n .* out of range",
                                "column n .* not a number",
                                "column v .* too long",
                                "column m .* decimal places",
                                "column d .* does not exist",
                                "column n .* out of range",
                                "column v .* too long",
                                "ParseException"),
                        (error, cause) ->
                                assertThat(error).containsPattern(cause).doesNotContain("secret", "31337", "2023"));
        assertThat(put.runner.getLogger().getErrorMessages())
                .extracting(LogMessage::getMsg)
                .isNotEmpty()
                .noneMatch(message -> message.contains("secret"));
        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1|abc|1.50|2024-02-29", "3|NULL|NULL|NULL");
    }

    @Test
    void aTextTableRefusesWhatWouldGarbleItsRowsUnlessItEscapes() throws Exception {
        put.hive("CREATE TABLE plain (v STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';\n"
                + "CREATE TABLE escaping (v STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'"
                + " ESCAPED BY '\\\\' TBLPROPERTIES ('serialization.escape.crlf'='true')");
        List<String> texts = List.of("a\tb", "a\nb", "a\rb", "\\N", "C:\\new\1\2");
        for (String text : texts) {
            put.enqueue("INSERT INTO plain VALUES (?, 7)", text);
            put.enqueue("INSERT INTO escaping VALUES (?, 7)", text);
        }

        put.run();

        assertThat(put.errors("failure"))
                .zipSatisfy(
                        List.of("field delimiter", "line end", "line end", "spell NULL"),
                        (error, cause) -> assertThat(error).contains("column v", ".plain", cause));
        assertThat(put.hive("SELECT hex(v), n FROM plain")).containsExactly(hex(texts.get(4)) + "|7");
        assertThat(put.hive("SELECT hex(v), n FROM escaping"))
                .containsExactlyInAnyOrderElementsOf(
                        texts.stream().map(text -> hex(text) + "|7").toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "SEQUENCEFILE", "PARQUET", "AVRO", "JSONFILE"})
    void everyFormatGivesBackWhatItTook(String format) throws Exception {
        put.hive("CREATE TABLE t (s STRING, b BINARY, g DOUBLE, d DATE, ts TIMESTAMP) STORED AS " + format);
        String insert = "INSERT INTO t VALUES (?, ?, ?, ?, ?)";
        put.enqueue(
                insert,
                "é\\ \"",
                as(JDBCType.BINARY, "AAH/Cg=="),
                "-1.0E-300",
                "1000-01-01",
                "1900-01-01 00:00:00.123");
        put.enqueue(insert, "", as(JDBCType.BINARY, ""), as(JDBCType.DOUBLE, "NaN"), null, null);
        put.enqueue(insert, null, null, null, null, "2024-01-01 00:00:00.123456789");

        put.run();

        List<String> sent = List.of(
                "C3A95C2022|0001FF0A|-1.0E-300|1000-01-01|1900-01-01 00:00:00.123",
                "||NaN|NULL|NULL",
                "NULL|NULL|NULL|NULL|2024-01-01 00:00:00.123456789");
        // Avro keeps milliseconds.
        int held = format.equals("AVRO") ? 2 : 3;
        assertThat(put.hive("SELECT hex(s), hex(b), g, string(d), string(ts) FROM t"))
                .containsExactlyInAnyOrderElementsOf(sent.subList(0, held));
        assertThat(put.errors("failure")).hasSize(3 - held).allMatch(error -> error.contains("finer fraction"));
    }

    @Test
    void aTableThatWouldHideItsRowsIsRefused() throws Exception {
        put.hive("CREATE TABLE headed (n INT) TBLPROPERTIES ('skip.header.line.count'='1');\nCREATE TABLE `_t` (n INT)"
                + ACID);
        put.enqueue("INSERT INTO headed VALUES (1)");
        put.enqueue("INSERT INTO `_t` VALUES (1)");

        put.run();

        assertThat(put.errors("failure"))
                .zipSatisfy(
                        List.of("skips header", "hidden"),
                        (error, cause) -> assertThat(error).contains(cause));
    }

    @Test
    void literalsGiveTheSameRowsBatchedAsHiveGivesThemAlone() throws Exception {
        String columns =
                " (i INT, s STRING, m DECIMAL(6,2), f FLOAT, g DOUBLE, b BOOLEAN, d DATE, ts TIMESTAMP, c CHAR(4))";
        put.hive("CREATE TABLE batched" + columns + ACID + ";\nCREATE TABLE alone" + columns + ACID);
        List<String> plain = List.of(
                "(-7, 'a\\'b\\\\c\\n\\t\"\\;', 1.5, 0.1, 0.1, TRUE, '2024-02-29', '2024-03-10 02:30:00.50', 'ab  ')",
                "('012', -42, '-3.10', 3, 1e300, false, DATE '1999-12-31', TIMESTAMP '1999-12-31 23:59:59', \"it's\")",
                "(2.0, \"é😀\", 7, '1.25', '2', NULL, '2024-01-01 00:00:00', '2024-01-01', '')");
        List<String> odd = List.of("(1, 'it''s \\101', 1, 3.14159265358979, 1, 'no', '2024-1-5', NULL, 1.50)");
        for (List<String> rows : List.of(plain, odd)) {
            for (String row : rows) {
                put.enqueue("insert into batched values " + row);
                put.hive("insert into alone values " + row);
            }
        }

        put.runAll();

        String select = "SELECT i, hex(s), m, f, g, b, d, ts, c FROM ";
        assertThat(put.hive(select + "batched"))
                .hasSize(4)
                .containsExactlyInAnyOrderElementsOf(put.hive(select + "alone"));
        assertThat(put.sent("INSERT")).hasSize(1);
        assertThat(put.sent("insert")).containsExactly("insert into batched values " + odd.get(0));
    }
}
