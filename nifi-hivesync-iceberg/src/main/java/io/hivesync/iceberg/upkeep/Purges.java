package io.hivesync.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.LakeTable;
import io.hivesync.iceberg.write.DayTags;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;

/**
 * Removes the whole history of tables from which values were cleared. A purge has ended only when no file from before it is left
 * without a use, so one that a restart cuts short is begun again. Only one thread uses it.
 */
public final class Purges {
    private static final String PURGED = "hivesync.purged.for";

    private record Purge(LakeTable table, Instant since, List<String> expired, Backoff looks) {}

    private final Duration fileRetention;
    private final Clock clock;
    private final Map<HiveName, Purge> running = new HashMap<>();

    /** Takes how long the files stay for the queries that are still reading them. */
    public Purges(Duration fileRetention, Clock clock) {
        this.fileRetention = fileRetention;
        this.clock = clock;
    }

    /** Expires all earlier snapshots and the tags of days, unless that was done for the same cause. */
    public void begin(LakeTable table, String cause) throws StoreException {
        List<String> expired = table.change(draft -> {
            Table now = draft.table();
            if (cause.equals(now.properties().get(PURGED))) {
                return List.of();
            }
            now.updateProperties().set(PURGED, cause).commit();
            DayTags.removeAll(now);
            if (now.currentSnapshot() == null) {
                return List.of();
            }
            // A manifest keeps the entry of a deleted file, with the lowest and the highest value of each column.
            now.rewriteManifests().clusterBy(file -> 0).commit();
            return LakeUpkeep.expire(now, Instant.ofEpochMilli(Long.MAX_VALUE));
        });
        Purge earlier = running.get(table.name());
        running.put(
                table.name(),
                new Purge(
                        table,
                        clock.now(),
                        Lists.newArrayList(Iterables.concat(expired, earlier == null ? List.of() : earlier.expired())),
                        new Backoff(Duration.ofSeconds(3), Duration.ofMinutes(10))));
    }

    /** Notes in a commit that clears values that the table's history has them, whatever was purged before. */
    static void outdate(Table draft) {
        draft.updateProperties().remove(PURGED).commit();
    }

    /** Deletes the files that are due, and returns the tables whose purges have not ended. */
    public Set<HiveName> attend(Instant now) throws StoreException {
        for (Purge purge : List.copyOf(running.values())) {
            if (!purge.since().plus(fileRetention).isAfter(now)
                    && !purge.looks().isWaiting(now)) {
                purge.looks().failed(now);
                if (deleteFiles(purge, now)) {
                    running.remove(purge.table().name());
                }
            }
        }
        return Set.copyOf(running.keySet());
    }

    /** Returns whether none is left. */
    private static boolean deleteFiles(Purge purge, Instant now) throws StoreException {
        FileIO files = purge.table().seen().io();
        try {
            return Lake.call("delete the old files of " + purge.table().name(), () -> {
                purge.expired().forEach(files::deleteFile);
                purge.expired().clear();
                Map<Boolean, List<FileInfo>> young = Orphans.of(purge.table(), purge.since()).stream()
                        .collect(Collectors.partitioningBy(file ->
                                file.createdAtMillis() > now.minus(Orphans.AGE).toEpochMilli()));
                requireNonNull(young.get(false)).forEach(file -> files.deleteFile(file.location()));
                return requireNonNull(young.get(true)).isEmpty();
            });
        } catch (StoreException e) {
            if (!Lake.hasGone(e)) {
                throw e;
            }
            return true;
        }
    }
}
