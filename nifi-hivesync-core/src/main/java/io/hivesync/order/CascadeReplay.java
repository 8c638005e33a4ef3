package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import io.hivesync.model.Cascade;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out what some cascades do to one table, by playing them and the table's own changes in the source's order. It keeps only
 * the rows that they can affect.
 */
final class CascadeReplay {
    /** Hands over the changes that are about to be committed. They may not fit into memory, and are asked for repeatedly. */
    interface Changes {
        void forEach(Consumer<MergePlan.Shaped> receiver) throws StoreException;
    }

    /** Reads committed rows, as {@link MirrorStore#children} does. */
    interface Committed {
        Optional<List<MergePlan.Shaped>> find(ChildSearch search) throws StoreException;
    }

    /** A row as some change has left it, in the newest shape. */
    private record Version(String key, Change change) {}

    /** The rows by their values in one foreign key. It has only values that some cascade looks for. */
    private static final class Index {
        final List<Integer> places;
        final Set<List<String>> wanted = new HashSet<>();
        final Set<List<String>> unsearched = new HashSet<>();
        final SetMultimap<List<@Nullable String>, String> keys = HashMultimap.create();
        boolean rewrites;

        Index(List<Integer> places) {
            this.places = places;
        }

        void want(List<String> value) {
            if (wanted.add(value)) {
                unsearched.add(value);
            }
        }
    }

    /** One value of a foreign key, and what becomes of the rows that hold it. */
    private record Step(List<Integer> columns, Cascade.Action action, Cascade.Value value) {}

    private final TableDefinition shape;
    private final Map<Integer, Integer> places;
    private final List<Cascade> cascades;
    private final Map<List<Integer>, Index> indexes = new HashMap<>();
    private final Map<String, Change> rows = new HashMap<>();
    private final Map<String, Change> derived = new LinkedHashMap<>();
    private final Map<Cascade.Link, Set<Cascade.Value>> passedOn = new LinkedHashMap<>();
    private final Map<List<Object>, Version> found = new HashMap<>();
    private long dueBytes;

    CascadeReplay(TableDefinition shape, List<Cascade> cascades) {
        this.shape = shape;
        this.places = shape.places();
        this.cascades = cascades.stream()
                .sorted(Comparator.comparing(Cascade::before).thenComparingInt(Cascade::order))
                .toList();
        for (Cascade cascade : cascades) {
            if (!cascade.values().isEmpty()) {
                Index index = addIndex(cascade.columns(), cascade.action());
                cascade.values().forEach(value -> index.want(value.old()));
                cascade.within().forEach(key -> addIndex(key.columns(), key.onDelete()));
            }
        }
    }

    private Index addIndex(List<Integer> columns, Cascade.Action action) {
        Index index = indexes.computeIfAbsent(columns, ids -> new Index(placesOf(ids)));
        index.rewrites |= action != Cascade.Action.DELETE;
        return index;
    }

    private List<Integer> placesOf(List<Integer> ids) {
        return ids.stream().map(id -> places.getOrDefault(id, -1)).toList();
    }

    /** Returns false if the rows are too many, or if a column of a foreign key has been dropped. */
    boolean run(Committed committed, Changes due) throws StoreException {
        if (indexes.values().stream().anyMatch(index -> index.places.contains(-1))) {
            return false;
        }
        Set<String> keys = new HashSet<>();
        // Each pass may show that more matters: a row's later changes, those of a key that it moves to, or its own
        // children.
        boolean grows = true;
        while (grows) {
            if (!search(committed)) {
                return false;
            }
            List<Version> versions = new ArrayList<>(found.values());
            keys.addAll(Lists.transform(versions, Version::key));
            dueBytes = 0;
            if (!indexes.isEmpty()) {
                due.forEach(change -> keepIfAffected(change, keys, versions));
            }
            grows = keys.addAll(Lists.transform(versions, Version::key));
            if (keys.size() > 2 * ChildSearch.MOST_ROWS || dueBytes > ChildSearch.MOST_BYTES) {
                return false;
            }
            play(versions);
            grows |= keys.addAll(rows.keySet());
            grows |= indexes.values().stream().anyMatch(index -> !index.unsearched.isEmpty());
        }
        return true;
    }

    private boolean search(Committed committed) throws StoreException {
        for (Map.Entry<List<Integer>, Index> entry : indexes.entrySet()) {
            Index index = entry.getValue();
            if (!index.unsearched.isEmpty()) {
                Optional<List<MergePlan.Shaped>> more = committed.find(
                        new ChildSearch(entry.getKey(), new HashSet<>(index.unsearched), index.rewrites));
                if (more.isEmpty()) {
                    return false;
                }
                more.get()
                        .forEach(row -> found.merge(
                                List.of(row.key(), row.change().sequence()), inShape(row), CascadeReplay::joined));
                index.unsearched.clear();
            }
        }
        return true;
    }

    /** Two searches may each give some columns of the same row. */
    private static Version joined(Version one, Version other) {
        List<@Nullable Object> values = new ArrayList<>(one.change().row().values());
        for (int place = 0; place < values.size(); place++) {
            if (values.get(place) == null) {
                values.set(place, other.change().row().get(place));
            }
        }
        return new Version(one.key(), new Change(Operation.INSERT, one.change().sequence(), new Row(values, null)));
    }

    private void keepIfAffected(MergePlan.Shaped change, Set<String> keys, List<Version> versions) {
        Version version = inShape(change);
        if (dueBytes <= ChildSearch.MOST_BYTES
                && (keys.contains(version.key())
                        || indexes.values().stream()
                                .anyMatch(index -> index.wanted.contains(valueOf(index, version.change()))))) {
            dueBytes += version.change().heapBytes();
            versions.add(version);
        }
    }

    private Version inShape(MergePlan.Shaped row) {
        Change change = row.change();
        if (row.definition().version() == shape.version()) {
            return new Version(row.key(), change);
        }
        Map<Integer, Integer> own = row.definition().places();
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : shape.columns()) {
            Integer place = own.get(column.id());
            Object value = place == null ? column.initialValue() : change.row().get(place);
            boolean retyped =
                    place != null && row.definition().columns().get(place).type() != column.type();
            values.add(
                    value != null && retyped ? column.type().parse(RowKey.withoutEndZeros(value.toString())) : value);
        }
        return new Version(row.key(), new Change(change.operation(), change.sequence(), new Row(values, null)));
    }

    private List<@Nullable String> valueOf(Index index, Change row) {
        return row.operation() == Operation.DELETE ? List.of() : Cascade.textsOf(shape, index.places, row.row());
    }

    private void play(List<Version> versions) {
        rows.clear();
        derived.clear();
        passedOn.clear();
        indexes.values().forEach(index -> index.keys.clear());
        // The sort is stable, so a change that is both committed and due counts with all of its columns.
        versions.sort(Comparator.comparing(version -> version.change().sequence()));
        Deque<Version> own = new ArrayDeque<>(versions);
        for (Cascade cascade : cascades) {
            while (!own.isEmpty()
                    && cascade.before().isAfter(own.getFirst().change().sequence())) {
                putOwn(own.removeFirst());
            }
            cascade.below().forEach(link -> passedOn.putIfAbsent(link, new LinkedHashSet<>()));
            Queue<Step> steps = new ArrayDeque<>();
            cascade.values().forEach(value -> steps.add(new Step(cascade.columns(), cascade.action(), value)));
            while (!steps.isEmpty()) {
                apply(cascade, steps.remove(), steps);
            }
        }
        own.forEach(this::putOwn);
    }

    private void putOwn(Version version) {
        put(version.key(), version.change());
        derived.remove(version.key());
    }

    private void put(String key, Change change) {
        Change old = rows.put(key, change);
        for (Index index : indexes.values()) {
            if (old != null) {
                index.keys.remove(valueOf(index, old), key);
            }
            List<@Nullable String> value = valueOf(index, change);
            if (index.wanted.contains(value)) {
                index.keys.put(value, key);
            }
        }
    }

    private void apply(Cascade cascade, Step step, Queue<Step> further) {
        Index index = requireNonNull(indexes.get(step.columns()));
        Cascade.Value value = step.value();
        index.want(value.old());
        Sequence sequence = cascade.before().ofCascades();
        for (String key : List.copyOf(index.keys.get(new ArrayList<>(value.old())))) {
            Change old = requireNonNull(rows.get(key));
            if (old.sequence().equals(cascade.repair())) {
                continue;
            }
            Row now = step.action() == Cascade.Action.DELETE ? null : rewritten(old.row(), index.places, value.now());
            if (now == null || !RowKey.same(shape, old.row(), now)) {
                derive(key, new Change(Operation.DELETE, sequence, old.row()));
            }
            if (now != null) {
                derive(RowKey.ofKeyed(shape, now), new Change(Operation.UPDATE, sequence, now));
            }
            if (step.action() == cascade.action()) {
                cascade.below().forEach(link -> passOn(link, old.row(), now));
                cascade.within()
                        .forEach(self -> further.add(new Step(
                                self.columns(),
                                self.onDelete(),
                                new Cascade.Value(keyPartsOf(self.referenced(), old.row()), List.of()))));
            }
        }
    }

    private void derive(String key, Change change) {
        put(key, change);
        derived.put(key, change);
    }

    private Row rewritten(Row row, List<Integer> changed, List<@Nullable String> texts) {
        List<@Nullable Object> values = new ArrayList<>(row.values());
        for (int part = 0; part < changed.size(); part++) {
            int place = changed.get(part);
            String text = texts.isEmpty() ? null : texts.get(part);
            values.set(
                    place,
                    text == null ? null : shape.columns().get(place).type().parse(text));
        }
        return new Row(values, null);
    }

    private List<String> keyPartsOf(List<Integer> columns, Row row) {
        return Cascade.textsOf(shape, placesOf(columns), row).stream()
                .map(Objects::requireNonNull)
                .toList();
    }

    private void passOn(Cascade.Link link, Row old, @Nullable Row now) {
        List<String> left = keyPartsOf(link.referenced(), old);
        List<@Nullable String> taken =
                now == null ? List.of() : Cascade.textsOf(shape, placesOf(link.referenced()), now);
        if (!left.equals(taken)) {
            boolean updates = link.cascade().action() == Cascade.Action.UPDATE;
            requireNonNull(passedOn.get(link)).add(new Cascade.Value(left, updates ? taken : List.of()));
        }
    }

    /** Returns the last change of each row for which that is a cascade's. */
    List<Change> changes() {
        return List.copyOf(derived.values());
    }

    /** Returns the cascades that go on to each child table, including those that have found no value. */
    ListMultimap<TableId, Cascade> passedOn() {
        ListMultimap<TableId, Cascade> byChild = ArrayListMultimap.create();
        passedOn.forEach(
                (link, values) -> byChild.put(link.child(), link.cascade().with(List.copyOf(values))));
        return byChild;
    }
}
