package io.hivesync.order;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.hivesync.model.Batch;
import io.hivesync.model.Naming;
import io.hivesync.model.Route;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A sink's view of every table's progress. It may lag behind other writers, which only costs repeated work. */
final class ProgressCache {
    private final Map<TableId, Progress> byTable = new HashMap<>();
    private final SetMultimap<NameHistory.Name, TableId> byName = HashMultimap.create();
    private final Ledger ledger;
    private final MirrorCatalog catalog;
    private final Object loading = new Object();

    ProgressCache(Ledger ledger, MirrorCatalog catalog) {
        this.ledger = ledger;
        this.catalog = catalog;
    }

    /** Only one thread loads at a time, since a ledger may give each record only once. */
    void load() throws StoreException {
        synchronized (loading) {
            catalog.refresh();
            ledger.progress().stream()
                    .filter(progress -> !progress.target().keepsLog())
                    .forEach(this::add);
        }
    }

    synchronized Progress get(TableId table) {
        Progress known = byTable.get(table);
        return known == null ? Progress.none(table) : known;
    }

    /** Returns what the progress will be once these batches are applied. */
    Progress after(TableId table, List<Batch> batches) {
        Progress progress = get(table);
        for (Batch batch : batches) {
            progress = progress.with(batch);
        }
        return progress;
    }

    synchronized void add(Progress progress) {
        byTable.merge(progress.table(), progress, Progress::combine);
        String source = progress.table().source();
        for (Naming naming : progress.names()) {
            byName.put(new NameHistory.Name(source, naming.route()), progress.table());
        }
    }

    synchronized void remove(Set<TableId> tables) {
        byTable.keySet().removeAll(tables);
        byName.values().removeIf(tables::contains);
    }

    synchronized NameHistory history(String source, Route route) {
        Set<TableId> generations = byName.get(new NameHistory.Name(source, route));
        return new NameHistory(
                source, route, generations.stream().map(this::get).toList());
    }

    /** Returns the history of the generation's newest name, with the given progress in place of the known one. */
    NameHistory historyOf(Progress generation) {
        return history(generation.table().source(), generation.naming().route()).with(generation);
    }

    boolean isFed(Progress generation) {
        return historyOf(generation).isFed(generation.table());
    }

    synchronized List<Progress> all() {
        return List.copyOf(byTable.values());
    }

    synchronized Set<Progress> copiedOver() {
        return byName.keySet().stream()
                .flatMap(name -> history(name.source(), name.route()).copiedOver())
                .collect(Collectors.toSet());
    }
}
