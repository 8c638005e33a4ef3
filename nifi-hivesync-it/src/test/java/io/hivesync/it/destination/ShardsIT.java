package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.model.Batch;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Source tables that share one Hive table. */
@ExtendWith(LocalStack.class)
class ShardsIT {
    private static final String RULE = "- {table: 'o_\\d', target-table: o, shards: true}\n";
    private static final String SHARD = "SUBSTR(`_hs_source`, -1)";
    private final MySqlServer source;
    private final HiveServer hive;

    ShardsIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    private ProbedMirror threeShards(WritePath path) throws Exception {
        ProbedMirror mirror = new ProbedMirror(source, hive, path);
        mirror.rules(RULE);
        mirror.run("""
                CREATE TABLE o_0 (id INT PRIMARY KEY, n INT, made DATE); CREATE TABLE o_1 (made DATE, ID INT PRIMARY KEY, n INT);
                CREATE TABLE o_2 (id INT, n INT, made DATE);
                INSERT INTO o_0 (id, n, made) VALUES (1, 1, '2024-01-01'), (2, 2, NULL);
                INSERT INTO o_1 (id, n, made) SELECT * FROM o_0; INSERT INTO o_2 SELECT * FROM o_0 UNION ALL SELECT * FROM o_0
                """);
        return mirror;
    }

    private static void assertEqual(ProbedMirror mirror, String columns, int... shards) throws Exception {
        String all = IntStream.of(shards)
                .mapToObj(shard -> "SELECT " + shard + ", " + columns + " FROM @.o_" + shard)
                .collect(Collectors.joining(" UNION ALL "));
        assertThat(mirror.hive("SELECT " + SHARD + ", " + columns + " FROM o"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(mirror.source(all));
    }

    @Test
    void eachShardChangesOnlyItsOwnRows() throws Exception {
        try (ProbedMirror mirror = threeShards(Mirror.USUAL_PATH)) {
            assertThat(mirror.hive("SELECT `_hs_source` FROM o"))
                    .contains(source.address() + "/" + mirror.database + ".o_1");
            mirror.probe.messages.clear();
            mirror.run(
                    "UPDATE o_0 SET n = 9 WHERE id = 1; DELETE FROM o_2 LIMIT 1; TRUNCATE o_1; INSERT INTO o_1 (id) VALUES (2); ALTER TABLE o_0 MODIFY n BIGINT, ADD tax INT DEFAULT 7");
            mirror.switchTo(WritePath.SQL);
            mirror.run(
                    "ALTER TABLE o_1 ADD tax INT DEFAULT 7; ALTER TABLE o_2 ADD tax INT DEFAULT 7; DELETE FROM o_0 WHERE id = 2; UPDATE o_1 SET tax = 8");

            assertEqual(mirror, "id, n, made, tax", 0, 1, 2);
            assertThat(mirror.probe.hasCopiedAny()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void shardsTakeAnyAlterOneAfterAnother(WritePath path) throws Exception {
        try (ProbedMirror mirror = threeShards(path)) {
            for (int shard = 0; shard < 3; shard++) {
                mirror.run(
                        "ALTER TABLE o_%1$d ADD own INT DEFAULT %1$d; UPDATE o_0 SET n = n + 1; DELETE FROM o_2 LIMIT 1"
                                .formatted(shard));
            }
            assertThat(mirror.repairs).containsOnly("o_1", "o_2");
            assertEqual(mirror, "id, n, made, own", 0, 1, 2);
            for (int shard = 0; shard < 3; shard++) {
                mirror.run(
                        "ALTER TABLE o_%1$d MODIFY n VARCHAR(9), CHANGE own mine INT; UPDATE o_%1$d SET n = 'text' LIMIT 1; UPDATE o_1 SET n = 5 WHERE id = 2"
                                .formatted(shard));
                assertEqual(mirror, "id, n, made", 0, 1, 2);
            }
            assertEqual(mirror, "id, mine", 0, 1, 2);
            assertThat(mirror.hive("SELECT DISTINCT own FROM o"))
                    .as("the default that it came with")
                    .containsExactly("0");
        }
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void shardsAreCopiedDroppedAndGivenOtherRules(WritePath path) throws Exception {
        try (ProbedMirror mirror = threeShards(path)) {
            String others = "SELECT `_hs_seq` FROM o WHERE " + SHARD + " <> '1'";
            List<String> before = mirror.hive(others);
            Batch last = mirror.probe.batches.stream()
                    .filter(batch -> batch.naming().name().table().equals("o_1"))
                    .findFirst()
                    .orElseThrow();
            mirror.probe.run("SET sql_log_bin = 0; DELETE FROM o_1 WHERE id = 1");
            mirror.probe.repairs.put(last.table().key(), last.coverage().number());
            mirror.run("DO 0");
            assertEqual(mirror, "id, n, made", 0, 1, 2);
            assertThat(mirror.hive(others)).containsExactlyInAnyOrderElementsOf(before);

            mirror.rules(RULE + "- {partition: month(made), buckets: 2}");
            mirror.run("UPDATE o_0 SET made = '2025-02-03' WHERE id = 1; DROP TABLE o_2");
            assertThat(mirror.hive("SELECT made_month FROM o")).containsExactlyInAnyOrder("2025-02", "none", "none");
            List<String> aside = mirror.hive("SHOW TABLES IN " + mirror.housekeeping()).stream()
                    .filter(table -> table.startsWith("dropped_"))
                    .toList();
            assertThat(mirror.hive("SELECT " + SHARD + " FROM " + mirror.housekeeping() + "." + aside.get(0)))
                    .containsExactly("2", "2", "2", "2");

            mirror.rules(RULE + "- {partition: month(made), buckets: 2, exclude: n}");
            mirror.run("DO 0");
            mirror.sweep();
            mirror.sweep();
            assertThat(mirror.apply(mirror.probe.batches)).isEmpty();
            assertEqual(mirror, "id, made", 0, 1);
            assertThat(mirror.hive("SELECT DISTINCT n FROM o")).containsExactly("NULL");

            mirror.hive("DROP TABLE o");
            mirror.switchTo(path);
            mirror.run("UPDATE o_0 SET made = NULL");
            assertEqual(mirror, "id, made", 0, 1);
        }
    }
}
