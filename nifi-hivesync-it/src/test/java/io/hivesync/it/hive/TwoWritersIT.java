package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sinks;
import io.hivesync.it.support.TableLock;
import io.hivesync.it.support.WatchedConnections;
import io.hivesync.model.Batch;
import io.hivesync.order.Applier;
import io.hivesync.order.LogApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.store.Destination;
import io.hivesync.store.LogScope;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two sinks get the same new row of a partitioned table. The first one's MERGE is compiled before the other has written. */
@ExtendWith(LocalStack.class)
@Tag("strict")
class TwoWritersIT {
    private final MySqlServer source;
    private final HiveServer hive;

    TwoWritersIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @ParameterizedTest
    @CsvSource({"days, SQL", "days, DIRECT", "days_changes, SQL", "days_changes, DIRECT"})
    void theRowIsInsertedOnce(String table, WritePath otherPath) throws Exception {
        try (Probe probe = new Probe(source, 1 << 20)) {
            boolean log = table.endsWith("_changes");
            probe.rules(log ? "- mode: change-log" : "- partition: day(at) as dt");
            probe.run("CREATE TABLE days (id INT PRIMARY KEY, at DATETIME); INSERT INTO days VALUES (1, '2024-01-01')");
            probe.catchUp();
            applyUntilDone(sink(probe, log, WritePath.DIRECT, (statement, sql) -> {}), probe.batches);
            probe.batches.clear();
            probe.run("INSERT INTO days VALUES (2, '2024-01-02')");
            probe.catchUp();
            AtomicBoolean otherWatchesLocks = new AtomicBoolean();
            Applier otherSink = sink(
                    probe,
                    log,
                    otherPath,
                    (statement, sql) -> otherWatchesLocks.compareAndSet(false, sql.startsWith("SHOW LOCKS")));
            FutureTask<Void> other = new FutureTask<>(() -> applyUntilDone(otherSink, probe.batches));
            CompletableFuture<TableLock> lock = new CompletableFuture<>();
            Applier firstSink = sink(probe, log, WritePath.SQL, (statement, sql) -> {
                if (sql.startsWith("MERGE") && !lock.isDone()) {
                    TableLock taken = TableLock.takeToWrite(hive, probe.database, table);
                    new Thread(other).start();
                    Poll.until(
                            "the other sink to wait",
                            Mirror.PATIENCE,
                            () -> otherWatchesLocks.get() || waiting(probe, table) == 1);
                    lock.complete(taken);
                }
            });
            FutureTask<Void> first = new FutureTask<>(() -> applyUntilDone(firstSink, probe.batches));

            new Thread(first).start();
            TableLock held = lock.get(Mirror.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            Poll.until(
                    "the MERGE to wait",
                    Mirror.PATIENCE,
                    () -> waiting(probe, table) == (otherWatchesLocks.get() ? 1 : 2));
            held.release();
            first.get();
            other.get();

            assertThat(hive.run("SELECT id FROM " + probe.database + "." + table + " WHERE id = 2"))
                    .containsExactly("2");
            assertThat(hive.run("SHOW TABLES IN ledger_" + probe.database))
                    .noneMatch(name -> name.startsWith("fence_"));
        }
    }

    private Applier sink(Probe probe, boolean log, WritePath path, WatchedConnections.Watcher watcher)
            throws Exception {
        Destination destination = Sinks.destination(
                () -> WatchedConnections.watch(Sinks.connections(hive).get(), watcher),
                "ledger_" + probe.database,
                Sinks.warehouse(hive, path),
                Assertions::fail);
        return log
                ? new LogApplier(
                        destination.logs(),
                        destination.ledger(),
                        LogScope.USUAL,
                        new Unannounced(),
                        Appliers.inTurn(Appliers.FORBIDDEN, Duration.ofDays(1)))
                : Appliers.of(destination, Appliers.FORBIDDEN);
    }

    private static Void applyUntilDone(Applier sink, List<Batch> batches) throws StoreException {
        for (int tries = 1; ; tries++) {
            Collection<StoreException> failures =
                    sink.apply(batches, Instant.now()).values();
            if (failures.isEmpty()) {
                return null;
            }
            assertThat(failures).noneMatch(StoreException::isPermanent);
            assertThat(tries).as("tries, which end in %s", failures).isLessThan(5);
        }
    }

    private long waiting(Probe probe, String table) throws IOException, SQLException {
        return hive.run("SHOW LOCKS DATABASE " + probe.database).stream()
                .filter(lock -> lock.contains("WAITING") && lock.contains("\t" + table + "\t"))
                .map(lock -> lock.split("\\.", 2)[0])
                .distinct()
                .count();
    }

    /** Keeps no partition, so none is ever announced. */
    private static final class Unannounced implements OpenPartitions {
        @Override
        public Set<Partition> all() {
            return Set.of();
        }

        @Override
        public void add(Set<Partition> partitions) {}

        @Override
        public void remove(Set<Partition> partitions) {}
    }
}
