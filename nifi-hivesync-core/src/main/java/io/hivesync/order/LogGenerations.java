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

/** The progress of the generations that write to one change log, and what follows from it. */
final class LogGenerations {
    private final Map<String, Map<TableId, Progress>> byOrigin = new HashMap<>();

    Progress get(TableId generation) {
        Progress known = byOrigin.getOrDefault(generation.origin(), Map.of()).get(generation);
        return known == null ? Progress.none(generation) : known;
    }

    void add(Progress generation) {
        byOrigin.computeIfAbsent(generation.table().origin(), any -> new HashMap<>())
                .merge(generation.table(), generation, Progress::combine);
    }

    /** Returns the generations of one source table, oldest first. The given progress replaces what is known of them. */
    List<Progress> of(String origin, Map<TableId, Progress> reached) {
        Map<TableId, Progress> generations = new HashMap<>(byOrigin.getOrDefault(origin, Map.of()));
        generations.putAll(reached);
        return generations.values().stream()
                .sorted(Comparator.comparing(Progress::created))
                .toList();
    }

    /** Returns each source table's newest generation. */
    Stream<Progress> newest() {
        return byOrigin.values().stream().map(LogGenerations::newest);
    }

    boolean isFed(Progress generation) {
        Progress newest = newest(requireNonNull(byOrigin.get(generation.table().origin())));
        return !generation.dropped() && newest.table().equals(generation.table());
    }

    private static Progress newest(Map<TableId, Progress> generations) {
        return Collections.max(generations.values(), Comparator.comparing(Progress::created));
    }

    /**
     * Returns the commit time, in epoch milliseconds, before which the log has every change of its slowest source
     * table.
     *
     * @param latest the time that any table of the flow has reached. A dropped one has no batches to tell it.
     */
    long writtenUntil(long latest) {
        return newest().mapToLong(generation -> switch (generation.watermark().phase()) {
                    case COPYING, STALE -> 0;
                    case STREAMING -> generation.watermark().sourceTime();
                    case DROPPED -> latest;
                })
                .min()
                .orElse(0);
    }

    /** Forgets the generations whose rows a later one has cleared, and returns them. */
    Set<TableId> removeCleared() {
        Set<TableId> cleared = new HashSet<>();
        for (Map<TableId, Progress> generations : byOrigin.values()) {
            Progress newest = newest(generations);
            if (newest.purged().isAfter(Sequence.NONE)) {
                generations.remove(newest.table());
                cleared.addAll(generations.keySet());
                generations.clear();
                generations.put(newest.table(), newest);
            }
        }
        return cleared;
    }
}
