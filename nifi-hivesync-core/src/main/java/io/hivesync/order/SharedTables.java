package io.hivesync.order;

import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ordering rules for a {@link SharedTable}. A generation replaces its predecessor row by row, and a purge removes what is left. */
record SharedTables(MirrorStore store, ProgressCache cache, RepairRequests repairs) {
    static final String OTHER_ZONE = "its times are to be converted to Timestamp Zone";

    /** Takes the generations of one target, as they will be when their plans are applied. */
    void merge(List<Progress> generations, List<MergePlan> plans) throws StoreException {
        Target target = generations.get(0).table().target();
        SharedTable table = store.shared(target);
        if (!table.exists()) {
            // Idle generations are copied too, since the table will exist again when their next batch comes.
            for (Progress generation : fedGenerationsOf(target)) {
                repairs.request(generation, generation.newestNumber(), "its Hive table was missing");
            }
            table.create(plans);
        }
        Set<TableId> misshapen = table.merge(plans);
        for (Progress generation : generations) {
            if (misshapen.contains(generation.table()) && cache.isFed(generation)) {
                String reason = "it has added a column with another default than the other shards";
                repairs.request(generation, generation.newestNumber(), reason);
            }
        }
    }

    private List<Progress> fedGenerationsOf(Target target) throws StoreException {
        cache.load();
        return cache.all().stream()
                .filter(generation ->
                        generation.target().equals(target) && generation.newestNumber() > 0 && cache.isFed(generation))
                .toList();
    }

    /** The copies are asked for first, so that a writer which stops in between does both again. */
    void convert(Target target, ZoneId zone) throws StoreException {
        if (!store.shared(target).canTake(zone)) {
            return;
        }
        for (Progress generation : fedGenerationsOf(target)) { // The generation of a user's table lasts through a copy.
            repairs.request(
                    generation, target.existing() ? generation.newestNumber() : RepairRequests.ANEW, OTHER_ZONE);
        }
        store.shared(target).convert();
    }

    /** Removes the rows that these generations of one target have made needless, and returns the progress of each generation that lost some. */
    List<Progress> purge(List<Progress> reached) throws StoreException {
        Map<NameHistory.Name, NameHistory> histories = new LinkedHashMap<>();
        for (Progress generation : reached) {
            NameHistory history = cache.historyOf(generation);
            histories.merge(history.key(), history, (known, again) -> known.with(generation));
        }
        List<SharedTable.Purge> purges = histories.values().stream()
                .flatMap(history -> history.purges().stream())
                .toList();
        SharedTable table = store.shared(reached.get(0).table().target());
        if (purges.isEmpty() || !table.exists()) {
            return List.of();
        }
        // The SETTLED tombstones go first, so that no other writer brings back what the purge removes.
        store.settle(purges.stream()
                .map(purge -> Tombstone.settled(
                        purge.generation().table(), purge.floor().previous()))
                .toList());
        table.purge(purges);
        return purges.stream()
                .map(purge -> purge.generation().purgedTo(purge.floor()))
                .toList();
    }
}
