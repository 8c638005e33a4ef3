package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.Duration;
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
    private final LogGenerations lives;
    private final LogScope scope;

    LogWrite(LogId log, LogGenerations lives, LogScope scope) {
        this.log = log;
        this.lives = lives;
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
        advanced.forEach((id, life) ->
                byOrigin.computeIfAbsent(id.origin(), any -> new HashMap<>()).put(id, life));
        byOrigin.forEach((origin, own) -> {
            List<Progress> all = lives.of(origin, own);
            for (int i = 0; i < all.size(); i++) {
                Progress life = afterDrop(afterReset(all.get(i), i));
                if (own.containsKey(life.table()) || !life.equals(all.get(i))) {
                    reached.add(life);
                }
            }
        });
    }

    private Map<TableId, Progress> advance(Consumer<Batch> known) {
        Map<TableId, Progress> advanced = new HashMap<>();
        for (Batch batch : batches) {
            Progress stored = lives.get(batch.table());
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

    // Only the watermark knows when a copy is whole. The first copy of the first life has nothing to clear.
    private Progress afterReset(Progress life, int olderLives) {
        Sequence floor = life.watermark().floor();
        if (!life.complete()
                || !life.needsPurge()
                || (olderLives == 0 && !floor.isAfter(life.table().created()))) {
            return life;
        }
        if (scope.isWhole()) {
            clear(life, floor, LogEntry.Kind.RESET);
        }
        return life.purgedTo(floor);
    }

    private Progress afterDrop(Progress life) {
        Sequence end = life.table().created().endOfEpoch();
        if (life.watermark().phase() != Phase.DROPPED || life.purged().equals(end)) {
            return life;
        }
        if (scope.operations().contains(Operation.DELETE)) {
            clear(life, life.watermark().settled().plus(1), LogEntry.Kind.DROP);
        }
        return life.purgedTo(end);
    }

    private void clear(Progress life, Sequence from, LogEntry.Kind kind) {
        // A run that starts with a backlog knows no time before its first transaction.
        long time = life.watermark().sourceTime();
        rows.add(LogRow.clearing(life.table(), from, LogEntry.of(kind, time == 0 ? from.epoch() : time)));
    }

    /** Those that its rows go to. */
    Set<OpenPartitions.Partition> partitions(Duration period) {
        String key = log.key();
        return rows.stream()
                .map(row -> row.startOf(period))
                .distinct()
                .map(start -> new OpenPartitions.Partition(key, start, start.plus(period)))
                .collect(Collectors.toSet());
    }
}
