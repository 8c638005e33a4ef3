package io.hivesync.sandbox.oracle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The difference between one table's rows on the two sides, as multisets. */
final class RowTally {
    private static final int EXAMPLES = 5;

    private final List<String> names = new ArrayList<>();
    private final List<Integer> key = new ArrayList<>();
    /** How many more times a row is in the source than in Hive. Rows that balance are removed. */
    private final Map<String, Integer> balance = new LinkedHashMap<>();

    private long sourceRows;
    private long hiveRows;

    RowTally(ComparedTable table) {
        for (ComparedTable.Column column : table.columns()) {
            if (column.inKey()) {
                key.add(names.size());
            }
            names.add(column.hiveName());
        }
        names.add(ExpectedNames.RESCUED);
    }

    void inSource(List<String> row) {
        sourceRows++;
        count(row, 1);
    }

    void inHive(List<String> row) {
        hiveRows++;
        count(row, -1);
    }

    long sourceRows() {
        return sourceRows;
    }

    /** The counts and a few examples, or nothing if the sides are equal. */
    List<String> differences() {
        if (balance.isEmpty()) {
            return List.of();
        }
        List<List<String>> missing = surplus(1);
        List<List<String>> extra = surplus(-1);
        List<String> lines = new ArrayList<>();
        lines.add("%s rows in MySQL and %s in Hive: %s only in MySQL, %s only in Hive"
                .formatted(sourceRows, hiveRows, missing.size(), extra.size()));
        for (List<String> row : missing.subList(0, Math.min(EXAMPLES, missing.size()))) {
            Optional<List<String>> namesake = extra.stream()
                    .filter(other -> !key.isEmpty() && show(other, key).equals(show(row, key)))
                    .findFirst();
            namesake.ifPresent(extra::remove);
            lines.add(namesake.map(other -> contrast(row, other)).orElseGet(() -> "only in MySQL: " + show(row)));
        }
        Set<String> missingKeys = missing.stream().map(row -> show(row, key)).collect(Collectors.toSet());
        extra.stream()
                .filter(row -> key.isEmpty() || !missingKeys.contains(show(row, key)))
                .limit(EXAMPLES)
                .forEach(row -> lines.add("only in Hive: " + show(row)));
        return lines;
    }

    private void count(List<String> row, int change) {
        balance.merge(String.join("\t", row), change, (a, b) -> a + b == 0 ? null : a + b);
    }

    private List<List<String>> surplus(int sign) {
        List<List<String>> rows = new ArrayList<>();
        balance.forEach((row, count) ->
                rows.addAll(Collections.nCopies(Math.max(0, count * sign), List.of(row.split("\t", -1)))));
        return rows;
    }

    private String contrast(List<String> source, List<String> hive) {
        return IntStream.range(0, names.size())
                .filter(i -> !source.get(i).equals(hive.get(i)))
                .mapToObj(i -> names.get(i) + " is " + source.get(i) + " in MySQL and " + hive.get(i) + " in Hive")
                .collect(Collectors.joining("; ", "row " + show(source, key) + ": ", ""));
    }

    private String show(List<String> row) {
        return show(row, IntStream.range(0, names.size()).boxed().toList());
    }

    private String show(List<String> row, List<Integer> positions) {
        return positions.stream().map(i -> names.get(i) + "=" + row.get(i)).collect(Collectors.joining(", "));
    }
}
