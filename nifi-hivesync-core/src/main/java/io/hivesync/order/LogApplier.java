package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.TableId;
import io.hivesync.store.LogId;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The ordering rules for change logs. A round notes the partitions that it opens, appends the rows that each log lacks, and
 * records progress, so that it can stop anywhere and be run again. No batch is ever needless to a log.
 */
public final class LogApplier {
    private interface Step {
        void run(LogWrite write) throws StoreException;
    }

    private final LogStore store;
    private final LogScope scope;
    private final OpenPartitions open;
    private final RepairRequests repairs;
    private final Executor writers;
    private final GapWatch gaps;
    private final Map<LogId, LogGenerations> logs = new HashMap<>();
    private final Set<OpenPartitions.Partition> justWritten = new HashSet<>();
    private boolean current;

    public LogApplier(
            LogStore store,
            LogScope scope,
            OpenPartitions open,
            RepairRequests repairs,
            Executor writers,
            Duration gapPatience) {
        this.store = store;
        this.scope = scope;
        this.open = open;
        this.repairs = repairs;
        this.writers = writers;
        this.gaps = new GapWatch(gapPatience, repairs);
    }

    /** Has the next round read the stored progress first. */
    public void expectOtherWriters() {
        current = false;
    }

    /** As {@link BatchApplier#apply}. */
    public Map<TableId, StoreException> apply(List<Batch> batches, Instant now) throws StoreException {
        Map<LogId, LogWrite> writes = new LinkedHashMap<>();
        for (Batch batch : batches) {
            scope.narrow(batch)
                    .ifPresent(own -> writes.computeIfAbsent(
                                    LogId.of(own.table()), log -> new LogWrite(log, livesOf(log), scope))
                            .batches
                            .add(own));
        }
        if (!current || writes.values().stream().anyMatch(LogWrite::leavesGap)) {
            store.loadProgress().stream()
                    .filter(life -> life.table().target().keepsLog())
                    .forEach(this::add);
        }
        current = false;
        justWritten.clear();
        Map<LogId, StoreException> failures = new ConcurrentHashMap<>();
        List<LogWrite> planned = each(writes.values(), failures, this::plan);
        open.add(partitionsOf(planned));
        List<LogWrite> written = each(planned, failures, write -> {
            if (!write.rows.isEmpty()) {
                store.append(write.log, write.rows);
            }
        });
        writes.values().forEach(write -> gaps.note(write.batches, failures.get(write.log)));
        justWritten.addAll(partitionsOf(written));
        record(written.stream().flatMap(write -> write.reached.stream()).toList(), now);
        current = true;
        Map<TableId, StoreException> failed = new HashMap<>();
        for (Batch batch : batches) {
            failed.computeIfAbsent(batch.table(), life -> failures.get(LogId.of(scope.idOf(life))));
        }
        return failed;
    }

    private LogGenerations livesOf(LogId log) {
        return logs.computeIfAbsent(log, any -> new LogGenerations());
    }

    private void add(Progress life) {
        livesOf(LogId.of(life.table())).add(life);
    }

    private void plan(LogWrite write) throws StoreException {
        if (store.prepare(write.log, write.batches) && scope.isWhole()) {
            for (Progress life :
                    livesOf(write.log).newest().filter(one -> !one.dropped()).toList()) {
                repairs.request(life, life.newestNumber(), "its Hive table was missing");
            }
        }
        write.plan(store);
    }

    private Set<OpenPartitions.Partition> partitionsOf(List<LogWrite> writes) {
        return writes.stream()
                .flatMap(write -> store.period(write.log).stream().flatMap(period -> write.partitions(period).stream()))
                .collect(Collectors.toSet());
    }

    /** Returns the writes for which the step succeeded. */
    private List<LogWrite> each(Collection<LogWrite> writes, Map<LogId, StoreException> failures, Step step) {
        CompletableFuture.allOf(writes.stream()
                        .map(write -> CompletableFuture.runAsync(
                                () -> {
                                    try {
                                        step.run(write);
                                    } catch (StoreException e) {
                                        failures.put(write.log, e);
                                    } catch (RuntimeException e) {
                                        failures.put(write.log, Round.unforeseen(e));
                                    }
                                },
                                writers))
                        .toArray(CompletableFuture[]::new))
                .join();
        return writes.stream().filter(write -> !failures.containsKey(write.log)).toList();
    }

    private void record(List<Progress> reached, Instant now) throws StoreException {
        store.record(reached);
        reached.forEach(this::add);
        for (Progress life : reached) {
            if (livesOf(LogId.of(life.table())).isFed(life)) {
                gaps.observe(life, now);
            }
        }
    }

    /** After a round: the open partitions that have all their changes, with their logs, oldest first. */
    public Map<OpenPartitions.Partition, LogId> closed(Duration delay) throws StoreException {
        long latest = logs.values().stream()
                .flatMap(LogGenerations::newest)
                .mapToLong(life -> life.watermark().sourceTime())
                .max()
                .orElse(0);
        // Another node may have announced a partition between its opening here and the write.
        Map<String, List<OpenPartitions.Partition>> byLog = Stream.concat(open.all().stream(), justWritten.stream())
                .sorted(Comparator.comparing(OpenPartitions.Partition::start))
                .collect(Collectors.groupingBy(OpenPartitions.Partition::log));
        Map<OpenPartitions.Partition, LogId> closed = new LinkedHashMap<>();
        logs.forEach((log, lives) -> {
            Instant until = Instant.ofEpochMilli(lives.writtenUntil(latest)).minus(delay);
            byLog.getOrDefault(log.key(), List.of()).stream()
                    .filter(partition -> !partition.end().isAfter(until))
                    .forEach(partition -> closed.put(partition, log));
        });
        return closed;
    }

    /** As {@link BatchApplier#beginSweep}, for the progress alone. */
    public BatchApplier.Sweep beginSweep() {
        Set<TableId> cleared = logs.values().stream()
                .flatMap(lives -> lives.removeCleared().stream())
                .collect(Collectors.toSet());
        return () -> store.condense(cleared);
    }
}
