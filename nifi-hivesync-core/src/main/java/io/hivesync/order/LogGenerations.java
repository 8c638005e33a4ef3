package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.Progress;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The progress of the lives that write to one change log, and what follows from it. */
final class LogGenerations {
    private final Map<String, Map<TableId, Progress>> byOrigin = new HashMap<>();

    Progress get(TableId life) {
        Progress known = byOrigin.getOrDefault(life.origin(), Map.of()).get(life);
        return known == null ? Progress.none(life) : known;
    }

    void add(Progress life) {
        byOrigin.computeIfAbsent(life.table().origin(), any -> new HashMap<>())
                .merge(life.table(), life, Progress::combine);
    }

    /** Oldest first, the lives of one source table, of which these are further on than is known here. */
    List<Progress> of(String origin, Map<TableId, Progress> reached) {
        Map<TableId, Progress> lives = new HashMap<>(byOrigin.getOrDefault(origin, Map.of()));
        lives.putAll(reached);
        return lives.values().stream()
                .sorted(Comparator.comparing(life -> life.table().created()))
                .toList();
    }

    /** Each source table's newest life. */
    Stream<Progress> newest() {
        return byOrigin.values().stream().map(LogGenerations::newest);
    }

    boolean isFed(Progress life) {
        return !life.dropped()
                && newest(requireNonNull(byOrigin.get(life.table().origin())))
                        .table()
                        .equals(life.table());
    }

    private static Progress newest(Map<TableId, Progress> lives) {
        return Collections.max(
                lives.values(), Comparator.comparing(life -> life.table().created()));
    }

    /**
     * The commit time, in epoch milliseconds, before which the log has every change of its slowest source table.
     *
     * @param latest the time that any table of the flow has reached. A dropped one has no batches to tell it.
     */
    long writtenUntil(long latest) {
        return newest().mapToLong(life -> switch (life.watermark().phase()) {
                    case COPYING -> 0;
                    case STREAMING -> life.watermark().sourceTime();
                    case DROPPED -> latest;
                })
                .min()
                .orElse(0);
    }

    /** Forgets the lives whose rows a later one has cleared, and returns them. */
    Set<TableId> removeCleared() {
        Set<TableId> cleared = new HashSet<>();
        for (Map<TableId, Progress> lives : byOrigin.values()) {
            Progress newest = newest(lives);
            if (newest.purged().isAfter(Sequence.NONE)) {
                lives.keySet().stream()
                        .filter(life -> !life.equals(newest.table()))
                        .forEach(cleared::add);
                lives.keySet().retainAll(Set.of(newest.table()));
            }
        }
        return cleared;
    }
}
