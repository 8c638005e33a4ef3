package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.acid.Warehouse;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Batch;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.mysql.Numbers;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real batches of a seeded workload, shuffled and repeated, through two racing sinks into the real Hive. */
@ExtendWith(LocalStack.class)
@LongTest
class AnyOrderIT {
    private static final int SEEDS = Integer.getInteger("hivesync.hiveSeeds", 1);

    private final Stack stack;

    AnyOrderIT(Stack stack) {
        this.stack = stack;
    }

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void endsEqualAndStaysSoOnceTombstonesAreSwept(int seed) throws Exception {
        Random random = new Random(seed);
        // The first seed races one path against the other, and four seeds give every pair.
        Warehouse one = Sinks.warehouse(stack.hive(), WritePath.values()[seed / 2 % 2]);
        Warehouse other = Sinks.warehouse(stack.hive(), WritePath.values()[1 - seed % 2]);
        try (Probe probe = new Probe(stack.mysql(), 2 << 10)) {
            capture(probe, random);
            List<Batch> all = List.copyOf(probe.batches);
            List<Batch> queue = new ArrayList<>(all);
            all.stream().filter(batch -> random.nextInt(3) == 0).forEach(queue::add);
            Collections.shuffle(queue, random);

            int half = queue.size() / 2;
            CompletableFuture<Void> rival =
                    CompletableFuture.runAsync(() -> apply(probe, other, queue.subList(0, half), 4));
            apply(probe, one, queue.subList(half, queue.size()), 4);
            rival.join();
            if (!probe.repairs.isEmpty()) {
                all = withRepairs(probe);
            }
            apply(probe, one, all, 1);
            assertThat(Oracle.compare(stack, probe.database).differences()).isEmpty();

            assertThat(tombstoneKinds(probe)).contains("DELETED", "ADDED", "REMOVED");
            BatchApplier sweeper = applier(probe, one);
            sweeper.apply(all, Instant.now());
            sweeper.beginSweep().run();
            sweeper.beginSweep().run();
            assertThat(tombstoneKinds(probe)).containsExactly("SETTLED");

            // With no progress to go by, only the SETTLED tombstones stand between old batches and the tables.
            stack.hive().run("TRUNCATE TABLE ledger_" + probe.database + ".progress");
            apply(probe, one, all.subList(0, all.size() / 2), 1);
            assertThat(Oracle.compare(stack, probe.database).differences()).isEmpty();
        }
    }

    /** Works the source while capture copies it, crashes, and reads parts of the binlog twice. */
    private static void capture(Probe probe, Random random) throws Exception {
        probe.run("CREATE TABLE keyed (id INT PRIMARY KEY, v INT); CREATE TABLE bag (a INT, b INT);"
                + " INSERT INTO keyed SELECT n, 0 FROM " + Numbers.below(30)
                + "; INSERT INTO bag SELECT id % 3, id % 2 FROM keyed;");
        probe.takeUntil(
                () -> !probe.changes("keyed").isEmpty() && !probe.changes("bag").isEmpty());
        for (int step = 0; step < 25; step++) {
            StringBuilder script = new StringBuilder(step == 4 && random.nextBoolean() ? "TRUNCATE bag;" : "");
            for (int i = 0; i < 4; i++) {
                script.append(statement(random));
            }
            probe.run(script.toString());
            Map<String, String> stored = probe.state();
            probe.take();
            if (random.nextInt(5) == 0) {
                probe.restartFrom(stored);
            }
        }
        probe.catchUp();
        // Changes that no copy can stand in for, so that each kind of tombstone is written.
        probe.run(
                "DELETE FROM keyed LIMIT 2; INSERT INTO bag VALUES (7, 7), (7, 7); DELETE FROM bag WHERE a = 7 LIMIT 1;");
        probe.catchUp();
    }

    /** The batches so far, and those of the copies that the racing sinks have asked for. */
    private static List<Batch> withRepairs(Probe probe) throws Exception {
        probe.restartFrom(probe.state());
        probe.run("INSERT INTO bag VALUES (8, 8); DELETE FROM keyed LIMIT 1");
        probe.catchUp();
        return List.copyOf(probe.batches);
    }

    private static String statement(Random random) {
        int id = random.nextInt(30);
        int small = random.nextInt(3);
        return switch (random.nextInt(6)) {
            case 0 -> "REPLACE INTO keyed VALUES (" + id + ", " + random.nextInt() + ");";
            case 1 -> "UPDATE IGNORE keyed SET id = " + id + " WHERE id = " + random.nextInt(30) + ";";
            case 2 -> "DELETE FROM keyed WHERE id = " + id + ";";
            case 3 -> "INSERT INTO bag VALUES (" + small + ", " + id % 2 + "), (" + small + ", NULL);";
            case 4 -> "UPDATE bag SET a = " + id % 3 + " WHERE a = " + small + " LIMIT 2;";
            default -> "DELETE FROM bag WHERE a = " + small + " LIMIT 1;";
        };
    }

    private BatchApplier applier(Probe probe, Warehouse warehouse) throws StoreException {
        Destination store = Sinks.destination(
                Sinks.connections(stack.hive()), "ledger_" + probe.database, warehouse, Assertions::fail);
        return Appliers.of(
                store, (life, after, reason) -> probe.repairs.merge(life.table().key(), after, Math::max));
    }

    /** A round that loses a race is run again, as the processor would. */
    private void apply(Probe probe, Warehouse warehouse, List<Batch> batches, int rounds) {
        int size = batches.size() / rounds + 1;
        List<String> faults = new ArrayList<>();
        for (int start = 0; start < batches.size(); ) {
            assertThat(faults).hasSizeLessThan(10);
            try {
                var failures = applier(probe, warehouse)
                        .apply(batches.subList(start, Math.min(batches.size(), start + size)), Instant.now());
                failures.values().forEach(failure -> faults.add(passing(failure)));
                start += failures.isEmpty() ? size : 0;
            } catch (StoreException e) {
                faults.add(passing(e));
            }
        }
    }

    private static String passing(StoreException fault) {
        assertThat(fault.isPermanent()).as(fault.getMessage()).isFalse();
        return fault.getMessage();
    }

    private List<String> tombstoneKinds(Probe probe) throws IOException, SQLException {
        return stack.hive().run("SELECT DISTINCT kind FROM ledger_" + probe.database + ".tombstones");
    }
}
