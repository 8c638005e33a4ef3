package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mirrors with partitions and buckets, and rules that change. */
@ExtendWith(LocalStack.class)
class PartitionsIT {
    private final MySqlServer source;
    private final HiveServer hive;

    PartitionsIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @Test
    void bothPathsPutARowInTheSamePlaceAndMoveIt() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.rules("{table: t, partition: [day(made) as dt, region], buckets: 2}");
            mirror.run("""
                    SET sql_mode = '';
                    CREATE TABLE t (id INT PRIMARY KEY, made DATETIME, region VARCHAR(400), n INT);
                    INSERT INTO t VALUES (1, '2024-12-31 23:59:59', 'New York', 0), (2, NULL, NULL, 0), (3, '0000-00-00', '', 0),
                      (4, '0001-01-01', '../a=b/%2F''${x}\\n', 0), (5, '2025-01-01', '北京', 0), (6, '2025-01-01', REPEAT('é', 400), 0),
                      (7, '2025-01-01', '__HIVE_DEFAULT_PARTITION__', 0), (8, '2025-01-01', 'eu ', 0), (9, '2025-01-01', 'eu', 0)
                    """);
            String places =
                    "SELECT id, dt, region_part, REGEXP_EXTRACT(INPUT__FILE__NAME, 'bucket_(\\\\d+)', 1) FROM t WHERE id < 9";
            List<String> direct = mirror.hive(places);
            assertThat(direct)
                    .anyMatch(row -> row.startsWith("1\t2024-12-31\tNew York\t"))
                    .anyMatch(row -> row.startsWith("2\tnone\t__null__\t"));

            mirror.run("UPDATE t SET n = 2 WHERE id = 1; INSERT INTO t VALUES (30, NULL, NULL, 0)");
            mirror.run("DELETE FROM t WHERE id = 30");
            mirror.switchTo(WritePath.SQL);
            mirror.run(
                    "UPDATE t SET made = NULL, region = 'us' WHERE id = 9; INSERT INTO t VALUES (40, NULL, NULL, 0)");
            assertThat(mirror.hive("SELECT dt, region_part FROM t WHERE id = 9"))
                    .containsExactly("none\tus");
            mirror.run(
                    "CREATE TEMPORARY TABLE k AS SELECT * FROM t WHERE id < 9; DELETE FROM t WHERE id < 9; INSERT INTO t SELECT * FROM k");
            assertThat(mirror.hive(places)).containsExactlyInAnyOrderElementsOf(direct);

            mirror.switchTo(WritePath.DIRECT);
            mirror.run(
                    "UPDATE t SET made = '2026-02-03', region = 'eu' WHERE id IN (9, 40); DELETE FROM t WHERE id = 4");
            assertThat(mirror.hive("SELECT id FROM t WHERE dt = '2026-02-03' AND region_part = 'eu'"))
                    .containsExactlyInAnyOrder("9", "40");
            mirror.assertEqual();
        }
    }

    @Test
    void aChangedRuleRewritesTheRowsInHiveAndCopiesNothing() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.probe.catchUp();
            mirror.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-12-31'), (2, '2025-01-01')");
            mirror.rules("{table: t, partition: year(made), target-table: u}");
            mirror.run("ALTER TABLE t RENAME COLUMN made TO born; UPDATE t SET born = '2026-01-01' WHERE id = 2");

            assertThat(mirror.hive("SHOW TABLES")).containsExactly("u");
            assertThat(mirror.hive("SELECT id, born, made_year FROM u"))
                    .containsExactlyInAnyOrder("1\t2024-12-31\t2024", "2\t2026-01-01\t2026");
            assertThat(mirror.probe.hasCopiedAny()).isFalse();
        }
    }

    @Test
    void aColumnThatIsLeftOutLaterLeavesHive() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.run("CREATE TABLE t (id INT PRIMARY KEY, ssn INT); INSERT INTO t VALUES (1, 12345)");
            mirror.rules("{table: t, exclude: ssn}");
            mirror.run("DO 0");
            mirror.sweep();

            assertThat(mirror.hive("SELECT * FROM t"))
                    .singleElement()
                    .asString()
                    .startsWith("1\tNULL\t")
                    .doesNotContain("\t12345");
            assertThat(mirror.hive("SHOW TABLES IN " + mirror.housekeeping()))
                    .noneMatch(table -> table.startsWith(mirror.database));
        }
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void everyKindOfTableAndOfDdl(WritePath path) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, path)) {
            mirror.rules("""
                    - {partition: hour(at), buckets: 3}
                    - {table: pair, partition: [flag, b]}
                    """);
            String wide =
                    IntStream.range(0, 40).mapToObj(n -> ", c" + n + " INT").collect(Collectors.joining());
            mirror.run("""
                    CREATE TABLE bag (at TIMESTAMP NULL, n INT); CREATE TABLE bytes (id VARBINARY(9) PRIMARY KEY, at DATETIME(6), n INT);
                    CREATE TABLE pair (a DECIMAL(9, 2), b VARCHAR(9), flag BIT(1), at DATETIME, n INT, PRIMARY KEY (a, b));
                    CREATE TABLE wide (id INT PRIMARY KEY, at DATETIME, n INT%s);
                    INSERT INTO bag VALUES ('2024-01-01 10:00', 1), ('2024-01-01 10:00', 1), (NULL, 2);
                    INSERT INTO bytes VALUES (x'00ff', '2024-01-01 10:59:59.999999', 1), ('', NULL, 2);
                    INSERT INTO pair VALUES (1.5, 'x', 1, NULL, 1), (-2, 'y/z', 0, NULL, 2);
                    INSERT INTO wide (id, at, n) VALUES (1, '2024-01-01', 1), (2, NULL, 2)
                    """.formatted(wide));
            List<String> tables = List.of("bag", "bytes", "pair", "wide");
            for (String step : List.of(
                    "UPDATE % SET at = '2025-05-05 05:05', n = 5 WHERE n = 1 LIMIT 1; UPDATE pair SET flag = 0",
                    "ALTER TABLE % ADD x INT, MODIFY n BIGINT; UPDATE % SET x = 1 WHERE n = 2",
                    "ALTER TABLE % ADD y INT DEFAULT 7, DROP x; UPDATE % SET at = '2026-06-06' WHERE n = 2; ALTER TABLE wide MODIFY id BIGINT",
                    "DELETE FROM % WHERE n = 5; TRUNCATE bytes")) {
                mirror.run(
                        tables.stream().map(table -> step.replace("%", table)).collect(Collectors.joining(";")));
                mirror.assertEqual();
            }
            assertThat(mirror.hive("SELECT at_hour FROM wide")).containsExactly("2026-06-06-00");
            assertThat(mirror.hive("SELECT flag_part FROM pair")).containsExactly("false");
        }
    }

    @Test
    void aFloodOfPartitionsIsRefusedBeforeAnyIsMade() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.rules("{table: t, partition: id}");
            mirror.probe.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES "
                    + IntStream.rangeClosed(0, 10_000)
                            .mapToObj(id -> "(" + id + ")")
                            .collect(Collectors.joining(",")));
            mirror.probe.catchUp();

            assertThat(mirror.apply(mirror.probe.batches).values())
                    .singleElement()
                    .matches(StoreException::isPermanent)
                    .asString()
                    .contains("more than 10000 partitions");
            assertThat(mirror.hive("SHOW PARTITIONS " + Iterables.getOnlyElement(mirror.hive("SHOW TABLES"))))
                    .isEmpty();
        }
    }
}
