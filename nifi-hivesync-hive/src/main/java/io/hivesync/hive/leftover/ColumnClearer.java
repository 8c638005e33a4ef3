package io.hivesync.hive.leftover;

import com.google.common.collect.ListMultimap;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.Erasure;
import io.hivesync.hive.ledger.HeldTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.Phase;
import io.hivesync.model.TableId;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.Ledger;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Clears newly excluded columns from a flow's tables, and has their files compacted. Only then does the ledger record a table as
 * cleared, so after a crash its work begins again.
 */
final class ColumnClearer {
    static final String IDENTITY = "columns";
    private static final String ARRIVALS = "batches";
    /** A statement is logged under the time at which it began, so a change can come this late without a gap. */
    private static final Duration LATENESS = Duration.ofMinutes(10);

    private final HiveSession hive;
    private final SinkSettings settings;
    private final Ledger ledger;
    private final HeldBatches held;
    private final Cleanup.Host host;
    private final Compactions compactions;
    private final Map<HiveName, Map<String, String>> compacting = new HashMap<>();
    /** Most tables that a general rule matches never had its column. Such a table is looked at once for each start. */
    private final Map<HiveName, Map<String, String>> withoutColumns = new HashMap<>();

    ColumnClearer(HiveSession hive, SinkSettings settings, Ledger ledger, HeldBatches held, Cleanup.Host host) {
        this.hive = hive;
        this.settings = settings;
        this.ledger = ledger;
        this.held = held;
        this.host = host;
        this.compactions = new Compactions(hive, host::warn);
    }

    /** Takes each table as far as it can go now. It returns false if one of them should be looked at again soon. */
    boolean clear(Inventory.Listing listing, List<Exclusions> captures) throws StoreException {
        ListMultimap<String, StatusEntry> cleared = listing.entries(StatusEntry.Kind.CLEARED);
        Search search = new Search(hive, settings.flow());
        List<Demand> ofMirrors = new ArrayList<>();
        boolean settled = true;
        for (MadeTable table : listing.tables()) {
            Demand demand = Demand.of(table, captures, column -> !column.older(), listing.sources());
            if (demand.isEmpty()) {
                continue;
            }
            if (demand.awaitsCopy()) {
                settled = false;
                continue;
            }
            try {
                settled &= clear(demand, search, cleared.get(table.name().toString()));
            } catch (StoreException e) {
                settled = false;
                report(table.name(), e);
            }
            settled &= demand.behind().noneMatch(listing.sources()::isFed);
            if ((table.kind() == MadeTable.Kind.MIRROR || table.kind() == MadeTable.Kind.SET_ASIDE)
                    && !withoutColumns.containsKey(table.name())) {
                ofMirrors.add(demand);
            }
        }
        HiveName heldName = HeldTable.nameIn(settings.housekeeping());
        clearHeld(heldName, ofMirrors, cleared.get(heldName.toString()));
        return settled;
    }

    private boolean clear(Demand demand, Search search, List<StatusEntry> cleared) throws StoreException {
        HiveName name = demand.table().name();
        Map<String, String> mark = Map.of(IDENTITY, demand.identity(), ARRIVALS, demand.arrivals());
        if (isDone(name, mark, cleared)) {
            search.skip(demand);
            return true;
        }
        if (mark.equals(withoutColumns.get(name))) {
            return true;
        }
        withoutColumns.remove(name);
        Finding finding = search.of(demand).orElse(null);
        if (finding != null && finding.early) {
            return false;
        }
        if (finding == null || finding.columns.isEmpty()) {
            withoutColumns.put(name, mark);
            return true;
        }
        List<Eraser> erasers = new ArrayList<>();
        for (Map.Entry<Erasure, List<String>> erasure : finding.erasures.entrySet()) {
            erasers.add(new Eraser(hive, finding.table, erasure.getKey(), erasure.getValue()));
        }
        boolean filesAreClean =
                cleared.stream().anyMatch(entry -> entry.value(IDENTITY).equals(demand.identity()));
        if (erasers.stream().anyMatch(Eraser::hasWork)) {
            compacting.remove(name);
            if (!cleared.stream().allMatch(entry -> entry.value(IDENTITY).isEmpty())) {
                ledger.append(List.of(), List.of(StatusEntries.cleared(name, Map.of())));
            }
            filesAreClean = false;
        }
        boolean whole = true;
        for (Eraser eraser : erasers) {
            whole &= eraser.erase(partition -> mayOverwrite(demand, partition));
        }
        if (!whole) {
            return false;
        }
        if (!finding.arranging.isEmpty()) {
            host.warn("The files of " + name + " are partitioned or bucketed by the excluded " + finding.arranging
                    + ", which therefore cannot be cleared. Drop that table.");
        }
        if (!filesAreClean
                && !demand.identity()
                        .equals(compacting.getOrDefault(name, Map.of()).get(IDENTITY))) {
            host.info("Clearing the excluded " + finding.columns + " from " + name + ".");
            compact(finding.table);
        }
        compacting.put(name, mark);
        return true;
    }

    private boolean isDone(HiveName name, Map<String, String> mark, List<StatusEntry> cleared) {
        return mark.equals(compacting.get(name))
                || cleared.stream().anyMatch(entry -> entry.values().entrySet().containsAll(mark.entrySet()));
    }

    /** No lock keeps another node from appending to a Parquet log, so there an hour is left until the log has passed it. */
    private boolean mayOverwrite(Demand demand, List<String> partition) {
        if (demand.table().kind() != MadeTable.Kind.LOG || !host.isClustered()) {
            return true;
        }
        long safe = LocalDateTime.parse(String.join("T", partition) + ":00")
                .plusHours(1)
                .plus(LATENESS)
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
        return demand.table().origins().stream()
                .flatMap(origin -> demand.sources().of(origin).stream())
                .filter(generation ->
                        generation.target().keepsLog() && demand.sources().isFed(generation))
                .allMatch(generation -> !generation.hasGap()
                        && generation.watermark().phase() == Phase.STREAMING
                        && generation.watermark().sourceTime() > safe);
    }

    // A crash may have come between an UPDATE and its compaction, so every partition gets one. Hive skips those with
    // one folder.
    private void compact(UserTable table) throws StoreException {
        if (Boolean.parseBoolean(table.properties().get("transactional"))) {
            List<String> partitions = table.isPartitioned()
                    ? hive.firstColumn("SHOW PARTITIONS " + table.name().quoted())
                    : List.of("");
            partitions.forEach(partition -> compactions.demand(new TablePartition(table.name(), partition)));
        }
    }

    /** Deletes the held batches that the sink's next sweep would, and has the files of all deleted ones compacted. */
    private void clearHeld(HiveName name, List<Demand> demands, List<StatusEntry> cleared) throws StoreException {
        Map<String, String> mark = Map.of(
                IDENTITY, Demand.digest(demands.stream().map(Demand::identity).distinct()),
                ARRIVALS, Demand.digest(demands.stream().map(Demand::arrivals).distinct()));
        if (demands.isEmpty() || isDone(name, mark, cleared) || !hive.ddl().exists(name)) {
            return;
        }
        Map<TableId, Long> needless = new HashMap<>();
        for (Demand demand : demands) {
            SourceTables sources = demand.sources();
            demand.table().origins().stream()
                    .flatMap(origin -> sources.of(origin).stream())
                    .forEach(generation -> needless.put(
                            generation.table(),
                            sources.historyOf(generation).isAbandoned(generation)
                                    ? Long.MAX_VALUE
                                    : generation.watermark().number()));
        }
        held.discard(needless);
        compactions.demand(new TablePartition(name, ""));
        compacting.put(name, mark);
    }

    private void report(HiveName table, StoreException failure) throws StoreException {
        HiveFault.Kind kind = HiveFault.of(failure).kind();
        if (kind == HiveFault.Kind.LOST || hive.isCancelled()) {
            throw failure;
        }
        if (kind != HiveFault.Kind.LOCKED && kind != HiveFault.Kind.MISSING) {
            host.warn("Cannot clear the excluded columns from " + table + ", which will be tried again: "
                    + failure.getMessage());
        }
    }

    /** Follows the compactions, and records the tables that have had all of theirs. */
    void attend(Instant now) throws StoreException {
        compactions.attend(now);
        Map<HiveName, Map<String, String>> done = new HashMap<>(compacting);
        done.keySet().removeAll(compactions.owed());
        ledger.append(
                List.of(),
                done.entrySet().stream()
                        .map(table -> StatusEntries.cleared(table.getKey(), table.getValue()))
                        .toList());
        compacting.keySet().removeAll(done.keySet());
    }
}
