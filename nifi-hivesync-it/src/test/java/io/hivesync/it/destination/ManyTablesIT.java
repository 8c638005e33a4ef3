package io.hivesync.it.destination;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One flow in the real NiFi takes a thousand source tables. */
@ExtendWith(LocalStack.class)
class ManyTablesIT {
    private static final int TABLES = 1_000;
    private static final String SHARDS = "- {table: 'shard_\\d+', target-table: shards, shards: true}";

    /** Hive takes most of the time for each table that it creates, so here most source tables share one Hive table. */
    @Test
    void mostOfThemAsShards(Stack stack) throws Exception {
        mirrorAndChange(stack, 30);
    }

    @Test
    @LongTest
    void nearlyAllWithAMirrorOfTheirOwn(Stack stack) throws Exception {
        mirrorAndChange(stack, TABLES - 1);
    }

    private static void mirrorAndChange(Stack stack, int ownMirrors) throws Exception {
        List<String> tables = IntStream.range(0, TABLES)
                .mapToObj(n -> (n < ownMirrors ? "own_" : "shard_") + n)
                .toList();
        try (Mirror mirror = new Mirror(stack, "thousand", Map.of("Table Rules", SHARDS))) {
            mirror.run(
                    each(
                            tables,
                            "CREATE TABLE @ (id INT PRIMARY KEY, v VARCHAR(30)); INSERT INTO @ VALUES (1, '@ a'), (2, '@ b');"));
            mirror.start();
            mirror.run(
                    each(
                            tables,
                            "UPDATE @ SET v = '@ c' WHERE id = 1; DELETE FROM @ WHERE id = 2; INSERT INTO @ VALUES (3, '@ d');"));
            mirror.await();

            List<String> expected = tables.stream()
                    .flatMap(table -> Stream.of("1\t" + table + " c", "3\t" + table + " d"))
                    .sorted()
                    .toList();
            List<String> rows = mirror.hive(
                    each(tables.subList(0, ownMirrors), "SELECT id, v FROM @;") + "SELECT id, v FROM shards");
            assertThat(rows.stream().sorted().toList()).isEqualTo(expected);
            assertThat(mirror.hive("SELECT state FROM " + mirror.housekeeping() + ".tables"))
                    .hasSize(TABLES)
                    .containsOnly("streaming");

            // Each later capture on this source would have to look through these tables.
            mirror.group.stop();
            mirror.run("DROP DATABASE " + mirror.database);
        }
    }

    private static String each(List<String> tables, String script) {
        return tables.stream().map(table -> script.replace("@", table)).collect(joining());
    }
}
