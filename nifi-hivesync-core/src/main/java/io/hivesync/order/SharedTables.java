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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ordering rules for a {@link SharedTable}. A life replaces its predecessor row by row, and a purge removes what is left. */
record SharedTables(MirrorStore store, ProgressCache book, RepairRequests repairs) {
    static final String OTHER_ZONE = "its times are to be converted to Timestamp Zone";

    /** Takes the lives of one target, as they will be when their plans are applied. */
    void merge(List<Progress> lives, List<MergePlan> plans) throws StoreException {
        Target target = lives.get(0).table().target();
        SharedTable table = store.standing(target);
        if (!table.exists()) {
            // Idle lives too, since the table will be there again when they are next heard of.
            for (Progress life : fedLivesOf(target)) {
                repairs.request(life, life.newestNumber(), "its Hive table was missing");
            }
            table.create(plans);
        }
        Set<TableId> misshapen = table.merge(plans);
        for (Progress life : lives) {
            if (misshapen.contains(life.table()) && book.lineageOf(life).isFed(life.table())) {
                repairs.request(
                        life, life.newestNumber(), "it has added a column with another default than the other shards");
            }
        }
    }

    private List<Progress> fedLivesOf(Target target) throws StoreException {
        book.load(store);
        return book.all().stream()
                .filter(life -> life.table().target().equals(target)
                        && book.lineageOf(life).isFed(life.table()))
                .toList();
    }

    /** The copies are asked for first, so that a writer which stops in between does both again. */
    void convert(Target target) throws StoreException {
        for (Progress life : fedLivesOf(target)) { // The life of a user's table lasts through a copy.
            repairs.request(life, target.existing() ? life.newestNumber() : RepairRequests.ANEW, OTHER_ZONE);
        }
        store.standing(target).convert();
    }

    /** Removes the rows that these lives of one target have made needless, and returns the progress of each life that lost some. */
    List<Progress> purge(List<Progress> reached) throws StoreException {
        Map<NameHistory, List<Progress>> lineages = new LinkedHashMap<>();
        reached.forEach(life -> lineages.computeIfAbsent(
                        book.lineage(life.table().source(), life.naming().route()), any -> new ArrayList<>())
                .add(life));
        List<SharedTable.Purge> purges = new ArrayList<>();
        lineages.forEach((known, newer) -> {
            NameHistory lineage = known;
            for (Progress life : newer) {
                lineage = lineage.with(life);
            }
            purges.addAll(lineage.purges());
        });
        if (purges.isEmpty()) {
            return List.of();
        }
        // The SETTLED tombstones go first, so that no other writer brings back what the purge removes.
        store.write(purges.stream()
                .map(purge ->
                        Tombstone.settled(purge.life().table(), purge.floor().previous()))
                .toList());
        store.standing(reached.get(0).table().target()).purge(purges);
        return purges.stream()
                .map(purge -> purge.life().purgedTo(purge.floor()))
                .toList();
    }
}
