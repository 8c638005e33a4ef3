package io.hivesync.lake.leftover;

import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows the purges of tables from which values were cleared. One that a restart cuts short is begun again. Only one thread uses it. */
public final class Purges {
    private record Running(Instant since, List<LakeTable.Purge> steps, Backoff looks) {}

    private final Duration fileRetention;
    private final Clock clock;
    private final Map<HiveName, Running> running = new HashMap<>();

    /** Takes how long the files stay for the queries that are still reading them. */
    public Purges(Duration fileRetention, Clock clock) {
        this.fileRetention = fileRetention;
        this.clock = clock;
    }

    void begin(LakeTable table, String cause) throws StoreException {
        LakeTable.Purge purge = table.purge(cause);
        Running earlier = running.get(table.name());
        List<LakeTable.Purge> steps = new ArrayList<>(earlier == null ? List.of() : earlier.steps());
        steps.add(purge);
        running.put(
                table.name(),
                new Running(clock.now(), steps, new Backoff(Duration.ofSeconds(3), Duration.ofMinutes(10))));
    }

    /** Deletes the files that are due, and returns the tables whose purges have not ended. */
    Set<HiveName> attend(Instant now) throws StoreException {
        for (Map.Entry<HiveName, Running> table : Map.copyOf(running).entrySet()) {
            Running purge = table.getValue();
            if (!purge.since().plus(fileRetention).isAfter(now)
                    && !purge.looks().isWaiting(now)) {
                purge.looks().failed(now);
                if (finish(purge.steps(), now)) {
                    running.remove(table.getKey());
                }
            }
        }
        return Set.copyOf(running.keySet());
    }

    private static boolean finish(List<LakeTable.Purge> steps, Instant now) throws StoreException {
        try {
            boolean ended = true;
            // A later purge also covers what an earlier one has left.
            for (LakeTable.Purge step : steps) {
                ended = step.finish(now);
            }
            return ended;
        } catch (StoreException e) {
            if (!LakeCalls.hasGone(e)) {
                throw e;
            }
            return true;
        }
    }
}
