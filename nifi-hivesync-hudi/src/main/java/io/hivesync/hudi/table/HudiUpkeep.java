package io.hivesync.hudi.table;

import com.google.common.collect.Comparators;
import io.hivesync.hudi.timeline.HudiFolder;
import io.hivesync.hudi.timeline.TableServices;
import io.hivesync.hudi.timeline.Timeline;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.TableUse;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieTableType;

/** Compacts, cleans and archives the tables of one sink. A table costs nothing once its last commit is older than the retention. */
final class HudiUpkeep {
    private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(5);
    /** A housekeeping table has a commit for each round, and only short reads. */
    private static final Duration OF_HOUSEKEEPING = Duration.ofMinutes(1);
    /** No commit takes so long, so a private file of this age is not waiting for one. */
    private static final Duration ORPHAN_AGE = Duration.ofDays(3);

    private record Care(HudiTable table, Instant due, Object write) {}

    private final Duration retention;
    private final Clock clock;
    /** A table keeps its folder when it is renamed, as each first copy is. */
    private final Map<String, Care> tables = new ConcurrentHashMap<>();

    HudiUpkeep(Duration retention, Clock clock) {
        this.retention = retention;
        this.clock = clock;
    }

    /** Any thread may call it. */
    void wrote(HudiTable table) {
        tables.merge(table.seen().location(), careFor(table), (old, next) -> new Care(table, old.due(), next.write()));
    }

    /** An earlier run may have left work. The handle that writes the table is kept, so that upkeep takes turns with it. */
    void found(HudiTable table) {
        tables.merge(
                table.seen().location(),
                careFor(table),
                (old, next) -> old.table().name().equals(table.name()) ? old : next);
    }

    private Care careFor(HudiTable table) {
        return new Care(table, clock.now().plus(isHousekeeping(table) ? OF_HOUSEKEEPING : BETWEEN_LOOKS), new Object());
    }

    private static boolean isHousekeeping(HudiTable table) {
        return table.seen().use() == TableUse.HOUSEKEEPING;
    }

    /** Does what is due for each table, and throws the first failure at the end. */
    void run() throws StoreException {
        StoreException failure = null;
        for (Map.Entry<String, Care> entry : Map.copyOf(tables).entrySet()) {
            Care care = entry.getValue();
            if (care.due().isAfter(clock.now())) {
                continue;
            }
            boolean done;
            try {
                done = lookAfter(care.table(), clock.now());
            } catch (StoreException e) {
                done = LakeCalls.hasGone(e);
                failure = failure == null && !done ? e : failure;
            }
            boolean ends = done;
            tables.computeIfPresent(
                    entry.getKey(),
                    (folder, now) -> ends && now.write().equals(care.write()) ? null : careFor(now.table()));
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns whether no file is left that the commits up to this one have replaced, or that a writer of that time has left. */
    boolean clearUpTo(HudiTable table, String commit, Instant now) throws StoreException {
        lookAfter(table, now);
        return table.calls().call("look for old files of " + table.name(), () -> {
            Timeline timeline = table.seen().folder.timeline();
            return table.seen().formerFolders().isEmpty()
                    && timeline.firstUnfinished()
                            .filter(instant -> instant.compareTo(commit) <= 0)
                            .isEmpty()
                    && !timeline.hasFilesReplacedBy(commit);
        });
    }

    /** Returns whether nothing is left to do until the table is written again. */
    private boolean lookAfter(HudiTable table, Instant now) throws StoreException {
        String oldest = Timeline.instantAt(
                now.minus(isHousekeeping(table) ? Comparators.min(retention, OF_HOUSEKEEPING) : retention));
        boolean hasLogs = table.changeInHudi(draft -> {
            draft.scans.requireRunning();
            deleteFormerFolders(draft, oldest);
            if (table.type() == HoodieTableType.COPY_ON_WRITE) {
                return false;
            }
            draft.compact(Timeline.instantAt(now.minus(BETWEEN_LOOKS)));
            return draft.groups().values().stream()
                    .anyMatch(group -> !group.logs().isEmpty());
        });
        return table.calls().call("clean " + table.name(), () -> {
            deleteOrphans(table.seen(), now);
            return clean(table, oldest) && !hasLogs;
        });
    }

    private static void deleteFormerFolders(HudiDraft draft, String oldest) throws IOException {
        for (Map.Entry<String, String> former : draft.formerFolders().entrySet()) {
            if (former.getKey().compareTo(HudiState.FORMER_FOLDER + oldest) <= 0) {
                draft.folder.site().delete(former.getValue());
                draft.setProperties(Map.of(), Set.of(former.getKey()));
            }
        }
    }

    private static void deleteOrphans(HudiState state, Instant now) throws IOException {
        Path folder = state.folder.privateFolder();
        FileSystem files = state.folder.site().fileSystem(folder);
        for (FileStatus file : files.exists(folder) ? files.listStatus(folder) : new FileStatus[0]) {
            if (file.getModificationTime() < now.minus(ORPHAN_AGE).toEpochMilli()
                    && !state.properties().containsValue(file.getPath().getName())) {
                files.delete(file.getPath(), false);
            }
        }
    }

    /** Deletes the files that were replaced before this instant, and returns whether those were the last. */
    private static boolean clean(HudiTable table, String oldest) throws StoreException, IOException {
        HudiFolder folder = table.seen().folder;
        TableServices services = new TableServices(folder);
        Timeline timeline = folder.timeline();
        if (timeline.firstUnfinished().isPresent()) {
            table.withLock(entry -> services.rollBackDead());
        }
        int recent = timeline.commitsSince(oldest);
        int kept = Math.max(1, recent);
        if (timeline.hasFilesReplacedBy(oldest)) {
            if (recent == 0) {
                // Hudi's cleaner spares the files that the last commit has replaced, so one that replaces none comes
                // after it.
                table.changeInHudi(HudiDraft::begin);
            }
            services.clean(timeline, kept);
        }
        if (TableServices.needsArchival(timeline, kept)) {
            table.withLock(entry -> services.archive(timeline, kept));
        }
        return recent == 0 && timeline.firstUnfinished().isEmpty();
    }
}
