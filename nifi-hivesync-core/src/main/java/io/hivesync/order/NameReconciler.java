package io.hivesync.order;

import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.NameHistory;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Has tables moved when the claims to a name change, and asks nothing of the store while none does. */
final class NameReconciler {
    /** Every life counts, since another writer may have shown one whose claim had ended before this writer heard of it. */
    private record Claim(TableId table, Naming naming, boolean complete, boolean dropped) {}

    private final MirrorStore store;
    private final ProgressCache book;
    private final Map<String, List<Claim>> arranged = new ConcurrentHashMap<>();

    NameReconciler(MirrorStore store, ProgressCache book) {
        this.store = store;
        this.book = book;
    }

    /** Whether one of the names that this life has had may not show what it should. */
    boolean isDue(TableId table) {
        return lineagesOf(table).stream().anyMatch(this::isDue);
    }

    void arrange(TableId table) throws StoreException {
        for (NameHistory lineage : lineagesOf(table)) {
            if (isDue(lineage) && store.arrange(lineage)) {
                arranged.put(keyOf(lineage), claimsOf(lineage));
            }
        }
    }

    /** For a life whose table is new, or may have been moved. */
    void forget(TableId table) {
        lineagesOf(table).forEach(lineage -> arranged.remove(keyOf(lineage)));
    }

    private boolean isDue(NameHistory lineage) {
        return !claimsOf(lineage).equals(arranged.get(keyOf(lineage)));
    }

    private List<NameHistory> lineagesOf(TableId table) {
        return book.get(table).names().stream()
                .filter(naming -> naming.target().ownsTable())
                .map(naming -> book.lineage(table.source(), naming.route()))
                .toList();
    }

    private static String keyOf(NameHistory lineage) {
        return lineage.name().digest(lineage.source()) + lineage.route().target();
    }

    private static List<Claim> claimsOf(NameHistory lineage) {
        return lineage.lives().stream()
                .map(life -> new Claim(life.table(), life.naming(), life.complete(), life.dropped()))
                .toList();
    }
}
