package io.hivesync.lake.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.Sequence;
import io.hivesync.store.Tombstone;
import io.hivesync.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A mirror's tombstones. They change in the same commit as its rows, since an optimistic commit would not notice a change to another
 * table. The SETTLED ones are a property. Others are needed only beyond a gap or during a copy, and are in a file that a property names.
 */
public final class Tombstones {
    private static final String SETTLED = "hivesync.settled";
    private static final String FILE = "hivesync.tombstones";

    private final Map<String, Sequence> settled = new TreeMap<>();
    private final Set<Tombstone> others = new LinkedHashSet<>();
    private final Set<Tombstone> stored;

    private Tombstones(List<Tombstone> marks, List<Tombstone> others) {
        marks.forEach(this::settle);
        this.others.addAll(others);
        this.stored = new HashSet<>(others);
    }

    static Tombstones of(TableState table) throws IOException {
        String marks = table.properties().get(SETTLED);
        List<Tombstone> others = List.of();
        Optional<String> file = fileOf(table.properties());
        if (file.isPresent()) {
            try (InputStream content = new GZIPInputStream(table.openPrivate(file.get()))) {
                others = List.of(Json.parse(content, Tombstone[].class));
            }
        }
        return new Tombstones(marks == null ? List.of() : List.of(Json.decompress(marks, Tombstone[].class)), others);
    }

    /** Returns the file of tombstones that the table needs, which its format does not list. */
    public static Optional<String> fileOf(Map<String, String> properties) {
        return Optional.ofNullable(properties.get(FILE));
    }

    List<Tombstone> all() {
        return Stream.concat(marks(), others.stream()).toList();
    }

    private Stream<Tombstone> marks() {
        return settled.entrySet().stream()
                .map(mark -> new Tombstone(mark.getKey(), Tombstone.Kind.SETTLED, "", mark.getValue()));
    }

    void addAll(Collection<Tombstone> added) {
        for (Tombstone tombstone : added) {
            if (tombstone.kind() == Tombstone.Kind.SETTLED) {
                settle(tombstone);
            } else {
                others.add(tombstone);
            }
        }
    }

    private void settle(Tombstone mark) {
        settled.merge(mark.table(), mark.sequence(), Sequence::max);
    }

    void clear() {
        settled.clear();
        others.clear();
    }

    /**
     * Keeps only what a late change could still need. A row that is present stands for its own ADDED tombstone, so one is kept only
     * while a REMOVED one that is not settled cancels it.
     */
    void sweep() {
        Map<List<String>, List<Tombstone>> removals = others.stream()
                .filter(one -> one.kind() == Tombstone.Kind.REMOVED)
                .sorted(Comparator.comparing(Tombstone::sequence))
                .collect(Collectors.groupingBy(Tombstones::rowOf));
        Map<List<String>, Iterator<Tombstone>> unmatched =
                new HashMap<>(Maps.transformValues(removals, List::iterator));
        Set<Tombstone> cancelled = new HashSet<>();
        others.stream()
                .filter(one -> one.kind() == Tombstone.Kind.ADDED && removals.containsKey(rowOf(one)))
                .sorted(Comparator.comparing(Tombstone::sequence))
                .forEachOrdered(added -> {
                    Iterator<Tombstone> next = requireNonNull(unmatched.get(rowOf(added)));
                    if (next.hasNext() && !isSettled(next.next())) {
                        cancelled.add(added);
                    }
                });
        others.removeIf(one -> one.kind() == Tombstone.Kind.ADDED ? !cancelled.contains(one) : isSettled(one));
    }

    private static List<String> rowOf(Tombstone tombstone) {
        return List.of(tombstone.table(), tombstone.key());
    }

    private boolean isSettled(Tombstone tombstone) {
        return !tombstone.sequence().isAfter(settled.getOrDefault(tombstone.table(), Sequence.NONE));
    }

    void store(TableDraft draft) throws IOException {
        sweep();
        draft.setProperties(Map.of(SETTLED, Json.compress(marks().toList())), Set.of());
        if (others.equals(stored)) {
            return;
        }
        fileOf(draft.properties()).ifPresent(draft::deletePrivate);
        if (others.isEmpty()) {
            draft.setProperties(Map.of(), Set.of(FILE));
        } else {
            String file = draft.writePrivate("tombstones.json.gz", target -> {
                try (OutputStream content = new GZIPOutputStream(target)) {
                    Json.write(others, content);
                }
            });
            draft.setProperties(Map.of(FILE, file), Set.of());
        }
    }
}
