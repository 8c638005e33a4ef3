package io.hivesync.order;

import io.hivesync.model.Route;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A sink's view of every table's progress. It may lag behind other writers, which only costs repeated work. */
final class ProgressCache {
    private final Map<TableId, Progress> byTable = new HashMap<>();
    private final Map<NameHistory.Name, Set<TableId>> byName = new HashMap<>();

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
                    .filter(progress -> !progress.table().target().keepsLog())
                    .forEach(this::add);
        }
    }

    synchronized Progress get(TableId table) {
        Progress known = byTable.get(table);
        return known == null ? Progress.none(table) : known;
    }

    synchronized void add(Progress progress) {
        byTable.merge(progress.table(), progress, Progress::combine);
        progress.names()
                .forEach(naming -> byName.computeIfAbsent(
                                new NameHistory.Name(progress.table().source(), naming.route()),
                                name -> new HashSet<>())
                        .add(progress.table()));
    }

    synchronized void remove(Set<TableId> tables) {
        byTable.keySet().removeAll(tables);
        byName.values().forEach(generations -> generations.removeIf(tables::contains));
    }

    synchronized NameHistory history(String source, Route route) {
        return new NameHistory(
                source,
                route,
                byName.getOrDefault(new NameHistory.Name(source, route), Set.of()).stream()
                        .map(this::get)
                        .toList());
    }

    /** Returns the history of the generation's newest name, with the given progress in place of the known one. */
    NameHistory historyOf(Progress generation) {
        return history(generation.table().source(), generation.naming().route()).with(generation);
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
