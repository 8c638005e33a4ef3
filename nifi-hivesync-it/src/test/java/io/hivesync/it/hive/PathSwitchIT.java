package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Case;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Batch;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.sandbox.oracle.Verdict;
import io.hivesync.store.Destination;
import io.hivesync.testing.Appliers;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The write path changes in the middle of each table's history. */
@ExtendWith(LocalStack.class)
class PathSwitchIT {
    private final Stack stack;

    PathSwitchIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void aRunningFlowChangesItsPathAndCopiesNothing() throws Exception {
        try (Mirror mirror = new Mirror(stack, WritePath.DIRECT, "switch", Map.of())) {
            mirror.start();
            mirror.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0)");
            for (WritePath path : List.of(WritePath.SQL, WritePath.DIRECT)) {
                mirror.await();
                mirror.switchTo(path);
                mirror.run("UPDATE t SET n = n + 1; DELETE FROM t LIMIT 1");
            }
            assertThat(mirror.assertEqual().rows()).isEqualTo(2);
            assertThat(mirror.copiedTables(mirror.database)).isEmpty();
        }
    }

    /** Cases take turns in which path comes first. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("io.hivesync.it.support.Case#all")
    @LongTest
    void eachCaseEndsEqual(Case one) throws Exception {
        assumeTrue(one.runsOn(stack.mysql()), "for another server");
        try (Probe probe = new Probe(stack.mysql(), 1 << 10)) {
            one.run(probe);
            Collection<List<Batch>> byTable = probe.batches.stream()
                    .collect(Collectors.groupingBy(Batch::table))
                    .values();
            int first = Case.all().indexOf(one) % 2;
            apply(
                    probe,
                    WritePath.values()[first],
                    byTable.stream().flatMap(all -> all.subList(0, middle(all)).stream()));
            apply(
                    probe,
                    WritePath.values()[1 - first],
                    byTable.stream().flatMap(all -> all.subList(middle(all), all.size()).stream()));
            Verdict verdict = Oracle.compare(stack, probe.database);
            assertThat(verdict.differences()).isEmpty();
            assertThat(verdict.rows()).isPositive();
        }
    }

    /** The place of the middle one of the batches that have rows. */
    private static int middle(List<Batch> batches) {
        int[] withRows = IntStream.range(0, batches.size())
                .filter(place -> !batches.get(place).changes().isEmpty())
                .toArray();
        return withRows.length == 0 ? 0 : withRows[withRows.length / 2];
    }

    private void apply(Probe probe, WritePath path, Stream<Batch> batches) throws Exception {
        Destination store = Sinks.destination(
                Sinks.connections(stack.hive()),
                "ledger_" + probe.database,
                Sinks.warehouse(stack.hive(), path),
                Assertions::fail);
        BatchApplier sink = Appliers.of(store, (life, after, reason) -> Assertions.fail(reason));
        assertThat(sink.apply(batches.toList(), Instant.now())).isEmpty();
    }
}
