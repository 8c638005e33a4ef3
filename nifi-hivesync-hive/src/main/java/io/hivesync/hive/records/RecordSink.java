package io.hivesync.hive.records;

import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.sink.MaintenanceThread;
import io.hivesync.sink.TableBackoffs;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import io.hivesync.util.Daemons;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends records to tables. It paces each table's transactions, and backs off from a table that fails. */
public final class RecordSink implements AutoCloseable {
    private final Appender appender;
    private final Duration interval;
    private final @Nullable HiveSession hive;
    private final Compactions compactions;
    private final MaintenanceThread maintenance;
    private final Map<HiveName, Instant> nextRound = new HashMap<>();
    private final TableBackoffs<HiveName> backoffs = new TableBackoffs<>(Clock.SYSTEM);
    private volatile boolean cancelled;

    /**
     * Connects to nothing yet.
     *
     * @param interval the least time between the starts of one table's transactions, unless more waits than one takes
     * @param hive carries the requests for compaction, which go to the metastore if it is null
     */
    public RecordSink(Warehouse warehouse, Duration interval, @Nullable HiveSession hive, Consumer<String> warnings) {
        this.appender = new Appender(warehouse, () -> cancelled);
        this.interval = interval;
        this.hive = hive;

        Consumer<String> unlessStopped = warning -> {
            if (!cancelled) {
                warnings.accept(warning);
            }
        };
        this.compactions = hive == null
                ? new Compactions(warehouse.metastore(), unlessStopped)
                : new Compactions(hive, unlessStopped);
        this.maintenance = new MaintenanceThread(unlessStopped);

        maintenance.repeat(compactions.upkeep(Clock.SYSTEM));
    }

    public boolean isReady(HiveName table) {
        return !Clock.SYSTEM.now().isBefore(nextRound.getOrDefault(table, Instant.MIN)) && !backoffs.isPausing(table);
    }

    /** Returns the outcome of each batch. An exception means that another try may succeed. */
    public List<RecordBatch.Fate> append(HiveName table, List<RecordBatch> batches) throws StoreException {
        Instant start = Clock.SYSTEM.now();
        nextRound.values().removeIf(start::isAfter);
        try {
            Appender.Outcome outcome = appender.append(table, batches);
            backoffs.succeeded(table);
            if (!outcome.deltas().isEmpty() && !outcome.fates().contains(new RecordBatch.Deferred())) {
                nextRound.put(table, start.plus(interval));
            }
            outcome.deltas()
                    .forEach((partition, deltas) -> compactions.wrote(new TablePartition(table, partition), deltas));
            return outcome.fates();
        } catch (StoreException e) {
            if (!e.isPermanent()) {
                throw e;
            }
            return Collections.nCopies(batches.size(), new RecordBatch.Refused(String.valueOf(e.getMessage())));
        }
    }

    /** Lets the table's next transaction start at once, as more waits. */
    public void hurry(HiveName table) {
        nextRound.remove(table);
    }

    /** Starts the table's next pause, and returns its length. */
    public Duration failed(HiveName table, StoreException failure) {
        return backoffs.failed(table, failure);
    }

    public void cancel() {
        cancelled = true;

        if (hive != null) {
            Daemons.start("records stop", hive::cancel);
        }
    }

    @Override
    public void close() {
        maintenance.close();
    }
}
