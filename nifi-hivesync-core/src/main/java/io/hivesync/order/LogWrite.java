package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.LogId;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one round adds to one change log. */
final class LogWrite {
    final LogId log;
    final List<Batch> batches = new ArrayList<>();
    final List<LogRow> rows = new ArrayList<>();
    final List<Progress> reached = new ArrayList<>();
    private final LogGenerations generations;
    private final LogScope scope;

    LogWrite(LogId log, LogGenerations generations, LogScope scope) {
        this.log = log;
        this.generations = generations;
        this.scope = scope;
    }

    boolean leavesGap() {
        return advance(batch -> {}).values().stream().anyMatch(Progress::hasGap);
    }

    /** Works out the rows, and the progress that holds once they are written. */
    void plan(LogStore store) throws StoreException {
        Set<Batch> known = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<TableId, Progress> advanced = advance(known::add);
        // A batch that the watermark has passed is mostly a repeat, but it may be one that was given up for lost.
        List<LogRow> doubtful = rowsOf(known.stream());
        boolean repeats = doubtful.isEmpty() || store.holdsAll(log, doubtful);
        rows.addAll(rowsOf(batches.stream().filter(batch -> !repeats || !known.contains(batch))));
        Map<String, Map<TableId, Progress>> byOrigin = new HashMap<>();
        advanced.forEach((id, generation) ->
                byOrigin.computeIfAbsent(id.origin(), any -> new HashMap<>()).put(id, generation));
        byOrigin.forEach((origin, own) -> {
            List<Progress> all = generations.of(origin, own);
            for (int i = 0; i < all.size(); i++) {
                Progress generation = afterDrop(afterReset(all.get(i), i));
                if (own.containsKey(generation.table()) || !generation.equals(all.get(i))) {
                    reached.add(generation);
                }
            }
        });
    }

    private Map<TableId, Progress> advance(Consumer<Batch> known) {
        Map<TableId, Progress> advanced = new HashMap<>();
        for (Batch batch : batches) {
            Progress stored = generations.get(batch.table());
            if (stored.with(batch).equals(stored)) {
                known.accept(batch);
            }
            advanced.put(
                    batch.table(), advanced.getOrDefault(batch.table(), stored).with(batch));
        }
        return advanced;
    }

    private static List<LogRow> rowsOf(Stream<Batch> some) {
        Set<List<Object>> seen = new HashSet<>();
        return some.flatMap(batch -> batch.changes().stream().map(change -> LogRow.of(batch, change)))
                .filter(row -> seen.add(row.identity()))
                .toList();
    }

    // Only the watermark knows when a copy is whole. The first copy of the first generation has nothing to clear.
    private Progress afterReset(Progress generation, int olderGenerations) {
        Sequence floor = generation.watermark().floor();
        if (!generation.complete()
                || !generation.needsPurge()
                || (olderGenerations == 0 && !floor.isAfter(generation.created()))) {
            return generation;
        }
        if (scope.isWhole()) {
            clear(generation, floor, LogEntry.Kind.RESET);
        }
        return generation.purgedTo(floor);
    }

    private Progress afterDrop(Progress generation) {
        Sequence end = generation.created().endOfEpoch();
        if (generation.watermark().phase() != Phase.DROPPED
                || generation.purged().equals(end)) {
            return generation;
        }
        if (scope.operations().contains(Operation.DELETE)) {
            clear(generation, generation.watermark().settled().plus(1), LogEntry.Kind.DROP);
        }
        return generation.purgedTo(end);
    }

    private void clear(Progress generation, Sequence from, LogEntry.Kind kind) {
        // A run that starts with a backlog knows no time before its first transaction.
        long time = generation.watermark().sourceTime();
        rows.add(LogRow.clearing(generation.table(), from, LogEntry.of(kind, time == 0 ? from.epoch() : time)));
    }

    /** Returns the partitions that its rows go to. */
    Set<OpenPartitions.Partition> partitions(LogPeriod period) {
        String key = log.key();
        return rows.stream()
                .map(period::startOf)
                .distinct()
                .map(start -> new OpenPartitions.Partition(key, start, period.endOf(start)))
                .collect(Collectors.toSet());
    }
}
