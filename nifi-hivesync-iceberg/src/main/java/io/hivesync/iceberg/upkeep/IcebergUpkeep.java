package io.hivesync.iceberg.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.MoreExecutors;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.TableHandle;
import io.hivesync.iceberg.files.IcebergScans;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.TableUse;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import io.hivesync.util.Compressed;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.util.PropertyUtil;

/** The upkeep of the tables that one sink has written. A table that nothing writes soon costs nothing but a look each day. */
public final class IcebergUpkeep {
    private static final Duration BETWEEN_EXPIRIES = Duration.ofMinutes(1);
    private static final Duration BETWEEN_DAILY_LOOKS = Duration.ofDays(1);
    private static final Duration BEFORE_FIRST_LOOK = Duration.ofHours(1);
    private static final int FEW_SNAPSHOTS = 5;
    private static final long ROWS_OF_BACKLOG = 20_000;
    private static final int MOST_PASSES_LEFT_OUT = 12;

    /**
     * The properties that concern upkeep.
     *
     * @param snapshots how long a snapshot with no tag is kept
     * @param files how long the files of an expired snapshot stay, for the queries that are still reading it
     * @param skipped matches the names of the tables that another engine looks after
     */
    public record Settings(Duration snapshots, Duration files, Predicate<String> skipped) {}

    /** @param locations as {@link Compressed} lines, since a busy hour leaves many */
    private record Unused(Instant since, FileIO files, String locations) {}

    private final class Care {
        volatile TableHandle table;
        volatile boolean written;
        int passesLeftOut;
        volatile boolean busy;
        final Alarm expiry = new Alarm(clock).set(BETWEEN_EXPIRIES);
        final Alarm daily = new Alarm(clock).set(BEFORE_FIRST_LOOK);

        Care(TableHandle table) {
            this.table = table;
        }
    }

    private final Settings settings;

    private final IcebergScans scans;
    private final Clock clock;
    /** A table keeps its id when it is renamed, as each first copy is. */
    private final Map<UUID, Care> tables = new ConcurrentHashMap<>();

    private final Queue<Unused> unused = new ArrayDeque<>();

    public IcebergUpkeep(Settings settings, IcebergScans scans, Clock clock) {
        this.settings = settings;

        this.scans = scans;
        this.clock = clock;
    }

    /** Any thread may call it. */
    public void wrote(TableHandle table) {
        Table seen = table.seen();
        if (settings.skipped().test(table.name().toString())) {
            tables.remove(seen.uuid());
        } else {
            Care care = tables.computeIfAbsent(seen.uuid(), any -> new Care(table));
            care.table = table;
            care.written = true;
            if (totalOf(seen, SnapshotSummary.ADDED_RECORDS_PROP) >= ROWS_OF_BACKLOG) {
                care.busy = true;
            }
        }
    }

    /** Does what is due for each table. One that fails is left until it is written again, and the first failure is thrown at the end. */
    public void run() throws StoreException {
        StoreException failure = null;
        for (Care care : List.copyOf(tables.values())) {
            TableHandle table = care.table;
            try {
                lookAfter(care, table);
            } catch (StoreException e) {
                tables.computeIfPresent(table.seen().uuid(), (id, now) -> now.table.equals(table) ? null : now);

                failure = failure == null && !LakeCalls.hasGone(e) ? e : failure;
            }
        }
        deleteUnused();
        if (failure != null) {
            throw failure;
        }
    }

    private void lookAfter(Care care, TableHandle table) throws StoreException {
        Table seen = table.seen();
        boolean daily = care.daily.every(BETWEEN_DAILY_LOOKS);
        if (care.written && !givesWay(care)) {
            care.written = false;
            // The housekeeping tables replace their own files.
            if (!seen.properties().containsKey(TableUse.HOUSEKEEPING_FORMAT)
                    && mayNeedCompaction(seen)
                    && new FileRewriter(table, scans).run()) {
                care.written = true;
            }
        }
        if ((daily || Iterables.size(seen.snapshots()) > seen.refs().size() + FEW_SNAPSHOTS)
                && care.expiry.every(BETWEEN_EXPIRIES)) {
            expire(table);
        }
        if (daily) {
            deleteLater(
                    table,
                    Collections2.transform(Orphans.of(table, clock.now().minus(Orphans.AGE)), FileInfo::location));
        }
    }

    /** While a backlog is worked off, compaction would take its cores, and rewrite rows that are about to be replaced. */
    private static boolean givesWay(Care care) {
        care.passesLeftOut = care.busy && care.passesLeftOut < MOST_PASSES_LEFT_OUT ? care.passesLeftOut + 1 : 0;
        care.busy = false;
        return care.passesLeftOut > 0;
    }

    private static boolean mayNeedCompaction(Table table) {
        return totalOf(table, SnapshotSummary.TOTAL_DATA_FILES_PROP) >= CompactionChoice.FILES_PER_TIER
                || totalOf(table, SnapshotSummary.TOTAL_POS_DELETES_PROP) >= CompactionChoice.FEWEST_DELETED
                || totalOf(table, SnapshotSummary.TOTAL_DELETE_FILES_PROP) >= FileRewriter.SHARED_DELETE_FILES;
    }

    private static long totalOf(Table table, String key) {
        return table.currentSnapshot() == null
                ? 0
                : PropertyUtil.propertyAsLong(table.currentSnapshot().summary(), key, 0);
    }

    private void expire(TableHandle table) throws StoreException {
        deleteLater(
                table, table.change(draft -> expire(draft.table(), clock.now().minus(settings.snapshots()))));
    }

    /** Expires the older snapshots that have no tag, and returns the files that only they needed. */
    static List<String> expire(Table draft, Instant before) {
        List<String> locations = new ArrayList<>();
        if (PropertyUtil.propertyAsBoolean(draft.properties(), TableProperties.GC_ENABLED, true)) {
            draft.expireSnapshots()
                    .expireOlderThan(before.toEpochMilli())
                    .executeDeleteWith(MoreExecutors.newDirectExecutorService())
                    .deleteWith(locations::add)
                    .commit();
        }
        return locations;
    }

    private void deleteLater(TableHandle table, Collection<String> locations) {
        if (!locations.isEmpty()) {
            unused.add(new Unused(clock.now(), table.seen().io(), Compressed.of(String.join("\n", locations))));
        }
    }

    /** What a restart makes it forget is found later among the orphans. */
    private void deleteUnused() throws StoreException {
        while (!unused.isEmpty()
                && !unused.element().since().plus(settings.files()).isAfter(clock.now())) {
            Unused due = unused.remove();
            Lake.CALLS.call("delete the files of expired snapshots", () -> {
                for (String location : Splitter.on('\n')
                        .split(new String(Compressed.open(due.locations()).readAllBytes(), UTF_8))) {
                    scans.requireRunning();
                    due.files().deleteFile(location);
                }
                return true;
            });
        }
    }
}
