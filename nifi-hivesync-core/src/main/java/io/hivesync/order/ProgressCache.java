package io.hivesync.order;

import io.hivesync.model.Route;
import io.hivesync.model.TableId;
import io.hivesync.store.MirrorStore;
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
    private final Map<Name, Set<TableId>> byName = new HashMap<>();

    private final Object loading = new Object();

    private record Name(String source, Route route) {}

    /** One thread at a time, since a store gives each record only once. */
    void load(MirrorStore store) throws StoreException {
        synchronized (loading) {
            store.loadProgress().forEach(this::add);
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
                                new Name(progress.table().source(), naming.route()), name -> new HashSet<>())
                        .add(progress.table()));
    }

    synchronized void remove(Set<TableId> tables) {
        byTable.keySet().removeAll(tables);
        byName.values().forEach(lives -> lives.removeIf(tables::contains));
    }

    synchronized NameHistory lineage(String source, Route route) {
        return new NameHistory(
                source,
                route,
                byName.getOrDefault(new Name(source, route), Set.of()).stream()
                        .map(this::get)
                        .toList());
    }

    /** That of the life's newest name, with the life as it is given. */
    NameHistory lineageOf(Progress life) {
        return lineage(life.table().source(), life.naming().route()).with(life);
    }

    synchronized List<Progress> all() {
        return List.copyOf(byTable.values());
    }

    synchronized Set<Progress> copiedOver() {
        return byName.keySet().stream()
                .flatMap(name -> lineage(name.source(), name.route()).copiedOver())
                .collect(Collectors.toSet());
    }
}
