package io.hivesync.leftover;

import com.google.common.collect.ListMultimap;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.Ledger;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Clears newly excluded columns from a flow's tables, and has their old files removed. Only then does the ledger record a table as
 * cleared, so after a crash its work begins again.
 */
final class ColumnClearer {
    static final String IDENTITY = "columns";
    private static final String ARRIVALS = "batches";
    private final MadeTables tables;
    private final Ledger ledger;
    private final Cleanup.Host host;
    private final Map<HiveName, Map<String, String>> purging = new HashMap<>();
    /** Most tables that a general rule matches never had its column. Such a table is looked at once for each start. */
    private final Map<HiveName, Map<String, String>> withoutColumns = new HashMap<>();

    ColumnClearer(MadeTables tables, Cleanup.Host host) {
        this.tables = tables;
        this.ledger = tables.ledger();
        this.host = host;
    }

    /** Takes each table as far as it can go now. It returns false if one of them should be looked at again soon. */
    boolean clear(Inventory.Listing listing, List<Exclusions> captures) throws StoreException {
        ListMultimap<String, StatusEntry> cleared = listing.entries(StatusEntry.Kind.CLEARED);
        Search search = new Search(tables);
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
        HiveName heldName = HeldBatches.nameIn(tables.housekeeping());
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
        Search.Found found = search.of(demand).orElse(null);
        if (found != null && found.finding().isEarly()) {
            return false;
        }
        if (found == null || found.columns().isEmpty()) {
            withoutColumns.put(name, mark);
            return true;
        }

        Finding finding = found.finding();
        boolean filesAreClean =
                cleared.stream().anyMatch(entry -> entry.value(IDENTITY).equals(demand.identity()));
        if (finding.hasValues()) {
            purging.remove(name);
            if (!cleared.stream().allMatch(entry -> entry.value(IDENTITY).isEmpty())) {
                ledger.append(List.of(), List.of(StatusEntries.cleared(name, Map.of())));
            }
            filesAreClean = false;
        }
        if (!finding.erase(host::maskKey)) {
            return false;
        }
        if (!finding.arranging().isEmpty()) {
            host.warn("The files of " + name + " are partitioned or bucketed by the excluded " + finding.arranging()
                    + ", which therefore cannot be cleared. Drop that table.");
        }
        if (!filesAreClean
                && !demand.identity()
                        .equals(purging.getOrDefault(name, Map.of()).get(IDENTITY))) {
            host.info("Clearing the "
                    + (demand.names().values().stream().allMatch(List::isEmpty)
                            ? "old values of the masked "
                            : "excluded ")
                    + found.columns() + " from " + name + ".");
            finding.purge();
        }
        purging.put(name, mark);
        return true;
    }

    private boolean isDone(HiveName name, Map<String, String> mark, List<StatusEntry> cleared) {
        return mark.equals(purging.get(name))
                || cleared.stream().anyMatch(entry -> entry.values().entrySet().containsAll(mark.entrySet()));
    }

    /** Deletes the held batches that the sink's next sweep would, and has the files of all deleted ones removed. */
    private void clearHeld(HiveName name, List<Demand> demands, List<StatusEntry> cleared) throws StoreException {
        Map<String, String> mark = Map.of(
                IDENTITY, Demand.digest(demands.stream().map(Demand::identity).distinct()),
                ARRIVALS, Demand.digest(demands.stream().map(Demand::arrivals).distinct()));
        if (demands.isEmpty() || isDone(name, mark, cleared)) {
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
        if (tables.purgeHeld(needless)) {
            purging.put(name, mark);
        }
    }

    private void report(HiveName table, StoreException failure) throws StoreException {
        if (tables.isOutage(failure)) {
            throw failure;
        }
        if (!tables.passes(failure)) {
            host.warn("Cannot clear the excluded columns from " + table + ", which will be tried again: "
                    + failure.getMessage());
        }
    }

    /** Follows the purges, and records the tables whose old files have gone. */
    void attend(Instant now) throws StoreException {

        Map<HiveName, Map<String, String>> done = new HashMap<>(purging);
        done.keySet().removeAll(tables.purging(now));
        ledger.append(
                List.of(),
                done.entrySet().stream()
                        .map(table -> StatusEntries.cleared(table.getKey(), table.getValue()))
                        .toList());
        purging.keySet().removeAll(done.keySet());
    }
}
