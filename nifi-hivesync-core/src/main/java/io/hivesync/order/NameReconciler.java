package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.status.ProgressRecorder;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renames tables when the claims to a name change, and asks nothing of the catalog while none does. */
final class NameReconciler {
    /** Every generation counts, since another writer may have shown one whose claim had ended before this writer heard of it. */
    private record Claim(TableId generation, Naming naming, boolean complete, boolean dropped) {}

    private final MirrorCatalog catalog;
    private final ProgressCache cache;
    private final ProgressRecorder recorder;
    private final Map<NameHistory.Name, List<Claim>> reconciled = new ConcurrentHashMap<>();

    /** The tables of these generations may have moved. They share one write to the ledger. */
    private final Queue<TableId> looked = new ConcurrentLinkedQueue<>();

    NameReconciler(MirrorCatalog catalog, ProgressCache cache, ProgressRecorder recorder) {
        this.catalog = catalog;
        this.cache = cache;
        this.recorder = recorder;
    }

    /**
     * Reads the ledger before and after it renames. A writer that went by an old view could bring back a table which another
     * has dropped or replaced. That other writer records before it renames, so either the second read shows its record, or
     * its rename comes later.
     */
    void reconcile(Round round) throws StoreException {
        Set<List<Claim>> tried = new HashSet<>();
        boolean again = round.healthy().stream()
                .anyMatch(generation -> !dueFor(generation).isEmpty());
        while (again) {
            cache.load();
            again = tried.addAll(round.healthy().stream()
                    .flatMap(generation -> dueFor(generation).stream())
                    .map(NameReconciler::claimsOf)
                    .toList());
            if (again) {
                round.install("check the name", lanesOf(round), this::showAll);
                recorder.recordMoved(Stream.generate(looked::poll)
                        .takeWhile(Objects::nonNull)
                        .distinct()
                        .map(cache::get)
                        .toList());
            }
        }
    }

    /** Returns the generations that are due, in groups that share no Hive name, so that a slow one holds up only its own. */
    private List<List<TableId>> lanesOf(Round round) {
        List<TableId> due = round.healthy().stream()
                .filter(generation -> !dueFor(generation).isEmpty())
                .toList();
        MutableGraph<Object> names = GraphBuilder.undirected().build();
        for (TableId generation : due) {
            historiesOf(generation)
                    .flatMap(history -> history.generations().stream())
                    .flatMap(other -> other.names().stream())
                    .forEach(naming -> names.putEdge(
                            generation, HiveName.of(naming.target().table())));
        }
        Map<Object, Object> firsts = new HashMap<>();
        for (TableId generation : due) {
            if (!firsts.containsKey(generation)) {
                Graphs.reachableNodes(names, generation).forEach(node -> firsts.put(node, generation));
            }
        }
        return List.copyOf(due.stream()
                .collect(Collectors.groupingBy(
                        generation -> requireNonNull(firsts.get(generation)), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private void showAll(List<TableId> lane) throws StoreException {
        for (TableId generation : lane) {
            show(generation);
        }
    }

    private void show(TableId generation) throws StoreException {
        for (NameHistory history : dueFor(generation)) {
            boolean shown = catalog.show(history);
            history.generations().forEach(one -> looked.add(one.table()));
            if (shown) {
                reconciled.put(history.key(), claimsOf(history));
            }
        }
    }

    /** Makes it look at the generation's names again, since its table is new or may have been renamed. */
    void forget(TableId generation) {
        historiesOf(generation).forEach(history -> reconciled.remove(history.key()));
    }

    /** Returns the names that the generation has had and that may not show what they should. */
    private List<NameHistory> dueFor(TableId generation) {
        return historiesOf(generation)
                .filter(history -> !claimsOf(history).equals(reconciled.get(history.key())))
                .toList();
    }

    private Stream<NameHistory> historiesOf(TableId generation) {
        return cache.get(generation).names().stream()
                .filter(naming -> naming.target().ownsTable())
                .map(naming -> cache.history(generation.source(), naming.route()));
    }

    private static List<Claim> claimsOf(NameHistory history) {
        return history.generations().stream()
                .map(one -> new Claim(one.table(), one.naming(), one.complete(), one.dropped()))
                .toList();
    }
}
