package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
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
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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

    /** A row as some change has left it, in the newest shape. */
    private record Version(String key, Change change) {}

    /** The rows by their values in one foreign key. It has only values that some cascade looks for. */
    private record Index(
            List<Integer> places, Set<List<String>> wanted, SetMultimap<List<@Nullable String>, String> keys) {}

    private final TableDefinition shape;
    private final Map<Integer, Integer> places;
    private final List<Cascade> cascades;
    private final Map<List<Integer>, Index> indexes = new HashMap<>();
    private final Map<String, Change> rows = new HashMap<>();
    private final Map<String, Change> derived = new LinkedHashMap<>();
    private final Map<Cascade.Link, Set<Cascade.Value>> passedOn = new LinkedHashMap<>();
    private long dueBytes;

    CascadeReplay(TableDefinition shape, List<Cascade> cascades) {
        this.shape = shape;
        this.places = shape.places();
        this.cascades = cascades.stream()
                .sorted(Comparator.comparing(Cascade::before).thenComparingInt(Cascade::order))
                .toList();
        for (Cascade cascade : cascades) {
            for (Cascade.Value value : cascade.values()) {
                indexes.computeIfAbsent(
                                cascade.columns(),
                                ids -> new Index(placesOf(ids), new HashSet<>(), HashMultimap.create()))
                        .wanted()
                        .add(value.old());
            }
        }
    }

    private List<Integer> placesOf(List<Integer> ids) {
        return ids.stream().map(id -> places.getOrDefault(id, -1)).toList();
    }

    /** Returns the searches that find the committed rows which the cascades can affect. */
    List<ChildSearch> searches() {
        Set<List<Integer>> rewritten = cascades.stream()
                .filter(cascade -> cascade.action() != Cascade.Action.DELETE
                        && !cascade.values().isEmpty())
                .map(Cascade::columns)
                .collect(Collectors.toSet());
        return indexes.entrySet().stream()
                .map(index ->
                        new ChildSearch(index.getKey(), index.getValue().wanted(), rewritten.contains(index.getKey())))
                .toList();
    }

    /** Returns false if the rows are too many, or if a column of a foreign key has been dropped. */
    boolean run(List<MergePlan.Shaped> committed, Changes due) throws StoreException {
        if (indexes.values().stream().anyMatch(index -> index.places().contains(-1))) {
            return false;
        }
        List<Version> found = merged(committed);
        Set<String> keys = new HashSet<>();
        // A row's later changes matter too, and so do those of each key that a cascade moves it to.
        boolean grows = true;
        while (grows) {
            List<Version> versions = new ArrayList<>(found);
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
        }
        return true;
    }

    /** Two searches may each give some columns of the same row. */
    private List<Version> merged(List<MergePlan.Shaped> committed) {
        Map<List<Object>, Version> found = new HashMap<>();
        for (MergePlan.Shaped row : committed) {
            found.merge(List.of(row.key(), row.change().sequence()), inShape(row), (one, other) -> {
                List<@Nullable Object> values =
                        new ArrayList<>(one.change().row().values());
                for (int place = 0; place < values.size(); place++) {
                    values.set(
                            place,
                            values.get(place) == null ? other.change().row().get(place) : values.get(place));
                }
                return new Version(
                        one.key(), new Change(Operation.INSERT, one.change().sequence(), new Row(values, null)));
            });
        }
        return List.copyOf(found.values());
    }

    private void keepIfAffected(MergePlan.Shaped change, Set<String> keys, List<Version> versions) {
        Version version = inShape(change);
        if (dueBytes <= ChildSearch.MOST_BYTES
                && (keys.contains(version.key())
                        || indexes.values().stream()
                                .anyMatch(index -> index.wanted().contains(valueOf(index, version.change()))))) {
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
        return row.operation() == Operation.DELETE ? List.of() : Cascade.textsOf(shape, index.places(), row.row());
    }

    private void play(List<Version> versions) {
        rows.clear();
        derived.clear();
        passedOn.clear();
        indexes.values().forEach(index -> index.keys().clear());
        // The sort is stable, so a change that is both committed and due counts with all of its columns.
        versions.sort(Comparator.comparing(version -> version.change().sequence()));
        PeekingIterator<Version> own = Iterators.peekingIterator(versions.iterator());
        for (Cascade cascade : cascades) {
            while (own.hasNext() && cascade.before().isAfter(own.peek().change().sequence())) {
                putOwn(own.next());
            }
            cascade.below().forEach(link -> passedOn.putIfAbsent(link, new LinkedHashSet<>()));
            cascade.values().forEach(value -> apply(cascade, value));
        }
        own.forEachRemaining(this::putOwn);
    }

    private void putOwn(Version version) {
        put(version.key(), version.change());
        derived.remove(version.key());
    }

    private void put(String key, Change change) {
        Change old = rows.put(key, change);
        for (Index index : indexes.values()) {
            if (old != null) {
                index.keys().remove(valueOf(index, old), key);
            }
            List<@Nullable String> value = valueOf(index, change);
            if (index.wanted().contains(value)) {
                index.keys().put(value, key);
            }
        }
    }

    private void apply(Cascade cascade, Cascade.Value value) {
        Index index = requireNonNull(indexes.get(cascade.columns()));
        Sequence sequence = cascade.before().ofCascades();
        for (String key : List.copyOf(index.keys().get(new ArrayList<>(value.old())))) {
            Change old = requireNonNull(rows.get(key));
            if (old.sequence().equals(cascade.repair())) {
                continue;
            }
            Row now = cascade.action() == Cascade.Action.DELETE
                    ? null
                    : rewritten(old.row(), index.places(), value.now());
            if (now == null || !RowKey.same(shape, old.row(), now)) {
                derive(key, new Change(Operation.DELETE, sequence, old.row()));
            }
            if (now != null) {
                derive(RowKey.ofKeyed(shape, now), new Change(Operation.UPDATE, sequence, now));
            }
            cascade.below().forEach(link -> passOn(link, old.row(), now));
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

    private void passOn(Cascade.Link link, Row old, @Nullable Row now) {
        List<Integer> referenced = placesOf(link.referenced());
        List<@Nullable String> left = Cascade.textsOf(shape, referenced, old);
        List<@Nullable String> taken = now == null ? List.of() : Cascade.textsOf(shape, referenced, now);
        if (!left.equals(taken)) {
            // The columns belong to the key, and so are never NULL.
            requireNonNull(passedOn.get(link))
                    .add(new Cascade.Value(
                            left.stream().map(Objects::requireNonNull).toList(),
                            link.cascade().action() == Cascade.Action.UPDATE ? taken : List.of()));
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
