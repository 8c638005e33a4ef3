package io.hivesync.hive;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hive.jdbc.HiveChecks;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.log.ClosedPartition;
import io.hivesync.hive.log.HiveLogStore;
import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.order.BatchApplier;
import io.hivesync.order.LogApplier;
import io.hivesync.order.RepairRequests;
import io.hivesync.order.Stragglers;
import io.hivesync.sink.LogSettings;
import io.hivesync.sink.MaintenanceThread;
import io.hivesync.sink.TableBackoffs;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies rounds of batches to Hive, and decides when: not too often, and with growing pauses after a fault. */
public final class HiveSink implements AutoCloseable {

    private static final Duration SLOW_STEP = Duration.ofSeconds(10);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);
    public static final Duration COMPACTION_CHECKS = Duration.ofSeconds(15);

    /**
     * How hard Hive may be worked.
     *
     * @param interval the least time from the start of one round to the start of the next
     * @param gapPatience how long a missing batch may take before its table is copied again
     */
    public record Pace(Duration interval, int concurrentMerges, Duration gapPatience) {}

    private record Opened(HiveMirrorStore store, BatchApplier applier) {}

    private final HiveSession hive;
    private final SinkSettings settings;
    private final Pace pace;
    private final RepairRequests repairs;
    private final Consumer<String> warnings;
    private final ExecutorService merges;
    private final Backoff outage = Backoff.ofWrites();
    private final TableBackoffs troubles;
    private final Stragglers stragglers = new Stragglers(SLOW_STEP);
    private final MaintenanceThread chores;
    private final LogSettings logSettings;
    private volatile @Nullable Opened opened;
    private volatile @Nullable LogSink logs;
    private boolean checked;
    private Instant nextRound = Instant.MIN;
    private volatile Instant nextSweep = Instant.now().plus(SWEEP_INTERVAL);

    public HiveSink(
            HiveSession hive,
            SinkSettings settings,
            LogSettings logSettings,
            Pace pace,
            RepairRequests repairs,
            Consumer<String> warnings) {
        this.hive = hive;
        this.settings = settings;
        this.logSettings = logSettings;
        this.pace = pace;
        this.troubles = new TableBackoffs(pace.gapPatience());
        this.repairs = repairs;
        // A stop cuts the chores short, which is no fault.
        this.warnings = warning -> {
            if (!hive.isCancelled()) {
                warnings.accept(warning);
            }
        };
        this.merges = Executors.newFixedThreadPool(pace.concurrentMerges(), Daemons.named("merge"));
        this.chores = new MaintenanceThread(this.warnings);
        chores.nowAndEvery(COMPACTION_CHECKS, "look after compaction", this::attendToCompactions);
        StagingDirectory staging = settings.staging();
        if (staging != null) {
            chores.nowAndEvery(
                    SWEEP_INTERVAL, "remove old files from " + staging, () -> staging.removeLeftovers(Instant.now()));
        }
    }

    private void attendToCompactions() throws StoreException {
        Opened now = opened;
        if (now != null) {
            now.store().compactions().attend(Instant.now());
        }
        LogSink ofLogs = logs;
        if (ofLogs != null) {
            ofLogs.store().compactions().attend(Instant.now());
        }
    }

    public boolean isReady() {
        Instant now = Instant.now();
        return !now.isBefore(nextRound) && !outage.isWaiting(now);
    }

    public TableBackoffs troubles() {
        return troubles;
    }

    public Stragglers stragglers() {
        return stragglers;
    }

    /**
     * Checks Hive for what the target needs and makes the housekeeping tables, at first and again after each outage. It comes
     * before any batch of the target.
     */
    public void prepare(Target target) throws StoreException {
        if (!checked && (!target.keepsLog() || (target.mode() == Target.Mode.ORC_LOG && !target.existing()))) {
            HiveChecks.requireTransactions(hive, warnings);
            checked = true;
        }
        if (target.keepsLog() && logs == null) {
            HiveLogStore store = new HiveLogStore(hive, settings, logSettings.scope(), warnings);
            logs = new LogSink(
                    store,
                    new LogApplier(store, logSettings.scope(), logSettings.open(), repairs, merges, pace.gapPatience()),
                    logSettings,
                    warnings);
        } else if (!target.keepsLog() && opened == null) {
            HiveMirrorStore store = HiveMirrorStore.open(hive, settings, warnings);
            opened = new Opened(store, new BatchApplier(store, repairs, merges, pace.gapPatience(), stragglers));
        }
    }

    public LogSettings logSettings() {
        return logSettings;
    }

    /** The Hive table that holds this life now, where it is known. */
    public Optional<HiveName> nameOf(TableId life) {
        return life.target().keepsLog()
                ? requireNonNull(logs).store().nameOf(life)
                : requireNonNull(opened).store().nameOf(life);
    }

    /** Has the next round allow for what other nodes have written. */
    public void expectOtherWriters() {
        Optional.ofNullable(opened).ifPresent(mirrors -> mirrors.applier().expectOtherWriters());
        Optional.ofNullable(logs).ifPresent(sink -> sink.applier().expectOtherWriters());
    }

    /** As {@link BatchApplier#apply}. Takes a test of whether other tables wait for the next round. */
    public Map<TableId, StoreException> apply(List<Batch> batches, BooleanSupplier othersWait) throws StoreException {
        Instant start = Instant.now();
        nextRound = start.plus(pace.interval());
        Map<TableId, StoreException> failures = new HashMap<>();
        List<Batch> mirrored = batches.stream()
                .filter(batch -> !batch.table().target().keepsLog())
                .toList();
        if (!mirrored.isEmpty()) {
            failures.putAll(requireNonNull(opened).applier().apply(mirrored, start, othersWait));
        }
        if (mirrored.size() < batches.size()) {
            failures.putAll(requireNonNull(logs)
                    .applier()
                    .apply(
                            batches.stream()
                                    .filter(batch -> batch.table().target().keepsLog())
                                    .toList(),
                            start));
        }
        outage.succeeded();
        troubles.note(batches.stream().map(Batch::table).collect(Collectors.toSet()), failures, start);
        return failures;
    }

    /**
     * After a round: marks the partitions of change logs that have all their changes, and hands each to the announcer.
     *
     * @return those that are to be open no more once they have been announced
     */
    public Set<OpenPartitions.Partition> commitPartitions(Consumer<ClosedPartition> announcer) throws StoreException {
        LogSink ofLogs = logs;
        return ofLogs == null ? Set.of() : ofLogs.commit(announcer);
    }

    public void sweepIfDue() throws StoreException {
        if (Instant.now().isAfter(nextSweep)) {
            nextSweep = Instant.now().plus(SWEEP_INTERVAL);
            List<BatchApplier.Sweep> sweeps = new ArrayList<>();
            Opened mirrors = opened;
            if (mirrors != null) {
                sweeps.add(mirrors.applier().beginSweep());
            }
            Optional.ofNullable(logs)
                    .ifPresent(sink -> sweeps.add(sink.applier().beginSweep()));
            nextSweep = Instant.MAX;
            chores.once("tidy the housekeeping tables", () -> {
                try {
                    for (BatchApplier.Sweep sweep : sweeps) {
                        sweep.finish();
                    }
                } finally {
                    nextSweep = Instant.now().plus(SWEEP_INTERVAL);
                }
            });
        }
    }

    /** Notes a fault of Hive as a whole, and returns how long the next try will wait. */
    public Duration failed() {
        opened = null;
        logs = null;
        checked = false;
        return outage.failed(Instant.now());
    }

    /** Ends the round in progress. Its batches are applied again later. */
    public void cancel() {
        Daemons.start("merge stop", hive::cancel);
    }

    @Override
    public void close() {
        merges.shutdown();
        chores.close();
        try {
            if (settings.staging() != null) {
                settings.staging().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
