package io.hivesync.columns;

import io.hivesync.model.Column;
import io.hivesync.model.TableDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a log remembers of the columns of generations that have ended, so that one which is excluded later can be found. The names
 * are in lower case.
 *
 * @param renamed for a name, those that its column had before
 * @param keys the columns that were in a key, and then were not
 */
public record PastColumns(Map<String, Set<String>> renamed, Set<String> keys) {
    public static final PastColumns NONE = new PastColumns(Map.of(), Set.of());

    /** Adds a generation's shapes, oldest first, and takes the first shape of the generation that follows. */
    PastColumns with(List<TableDefinition> shapes, TableDefinition next) {
        Map<String, Set<String>> allRenamed = new TreeMap<>();
        renamed.forEach((name, former) -> allRenamed.put(name, new TreeSet<>(former)));
        Set<String> allKeys = new TreeSet<>(keys);
        List<String> nextKey =
                next.keyColumns().stream().map(PastColumns::nameOf).toList();
        Map<Integer, String> names = new HashMap<>();
        for (TableDefinition shape : shapes) {
            for (Column column : shape.columns()) {
                String before = names.put(column.id(), nameOf(column));
                if (before != null && !before.equals(nameOf(column))) {
                    allRenamed
                            .computeIfAbsent(nameOf(column), any -> new TreeSet<>())
                            .add(before);
                }
            }
            shape.keyColumns().stream()
                    .map(PastColumns::nameOf)
                    .filter(name -> !nextKey.contains(name))
                    .forEach(allKeys::add);
        }
        return new PastColumns(allRenamed, allKeys);
    }

    /** Returns a column's name and all that it had before. */
    Set<String> namesOf(String column) {
        Set<String> names = new TreeSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(column));
        while (!open.isEmpty()) {
            String name = open.pop();
            if (names.add(name)) {
                open.addAll(renamed.getOrDefault(name, Set.of()));
            }
        }
        return names;
    }

    static String nameOf(Column column) {
        return column.name().toLowerCase(Locale.ROOT);
    }
}
