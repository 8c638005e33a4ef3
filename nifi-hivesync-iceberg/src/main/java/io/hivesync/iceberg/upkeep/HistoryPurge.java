package io.hivesync.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.TableHandle;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;

/** Removes a table's whole history. It has ended only when no file from before it is left without a use. */
public final class HistoryPurge implements LakeTable.Purge {
    private static final String PURGED = "hivesync.purged.for";

    private final TableHandle table;
    private final List<String> expired;
    private final Instant since;

    /** Expires all earlier snapshots and the tags of days, unless that was done for the same cause. */
    public HistoryPurge(TableHandle table, String cause, Clock clock) throws StoreException {
        this.table = table;
        this.expired = new ArrayList<>(table.change(draft -> expireAll(draft.table(), cause)));
        this.since = clock.now();
    }

    private static List<String> expireAll(Table draft, String cause) {
        if (cause.equals(draft.properties().get(PURGED))) {
            return List.of();
        }
        draft.updateProperties().set(PURGED, cause).commit();
        DayTags.removeAll(draft);
        if (draft.currentSnapshot() == null) {
            return List.of();
        }
        // A manifest keeps the entry of a deleted file, with the lowest and the highest value of each column.
        draft.rewriteManifests().clusterBy(file -> 0).commit();
        return IcebergUpkeep.expire(draft, Instant.ofEpochMilli(Long.MAX_VALUE));
    }

    /** Notes in a commit that clears values that the table's history has them, whatever was purged before. */
    static void outdate(Table draft) {
        draft.updateProperties().remove(PURGED).commit();
    }

    @Override
    public boolean finish(Instant now) throws StoreException {
        FileIO files = table.seen().io();
        return Lake.CALLS.call("delete the old files of " + table.name(), () -> {
            expired.forEach(files::deleteFile);
            expired.clear();
            Map<Boolean, List<FileInfo>> young = Orphans.of(table, since).stream()
                    .collect(Collectors.partitioningBy(file ->
                            file.createdAtMillis() > now.minus(Orphans.AGE).toEpochMilli()));
            requireNonNull(young.get(false)).forEach(file -> files.deleteFile(file.location()));
            return requireNonNull(young.get(true)).isEmpty();
        });
    }
}
