package io.hivesync.verify;

import io.hivesync.model.TableDefinition;
import io.hivesync.store.MirrorRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sets the rows of both sides against each other, and keeps only those that do not cancel. */
final class Tally {
    private record Line(String identity, String text) {}

    private final Map<Line, Long> surplus = new LinkedHashMap<>();
    private final Set<String> beyondRepair = new HashSet<>();

    void onSource(String identity, String text) {
        add(new Line(identity, text), 1);
    }

    void inMirror(MirrorRows.Found row) {
        add(new Line(row.identity(), row.text()), -row.count());
        if (!row.repairable()) {
            beyondRepair.add(row.identity());
        }
    }

    private void add(Line line, long count) {
        surplus.merge(line, count, (old, more) -> old + more == 0 ? null : old + more);
    }

    int size() {
        return surplus.size();
    }

    List<Difference> differences(TableDefinition table) {
        Map<String, List<Map.Entry<Line, Long>>> byIdentity = surplus.entrySet().stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.getKey().identity(), LinkedHashMap::new, Collectors.toList()));
        List<Difference> differences = new ArrayList<>();
        byIdentity.forEach((identity, lines) -> {
            Optional<String> left = textOf(lines, count -> count > 0);
            Optional<String> right = textOf(lines, count -> count < 0);
            boolean hasKey = table.hasKey() && !beyondRepair.contains(identity);
            if (left.isPresent() && right.isPresent()) {
                differences.add(new Difference(
                        identity,
                        hasKey,
                        Difference.Kind.CHANGED,
                        1,
                        differingColumns(table, left.get(), right.get())));
            } else {
                long rows = lines.stream()
                        .mapToLong(line -> Math.abs(line.getValue()))
                        .sum();
                differences.add(new Difference(
                        identity,
                        hasKey,
                        left.isPresent() ? Difference.Kind.MISSING : Difference.Kind.EXTRA,
                        rows,
                        List.of()));
            }
        });
        return differences;
    }

    private static Optional<String> textOf(List<Map.Entry<Line, Long>> lines, LongPredicate side) {
        return lines.stream()
                .filter(line -> side.test(line.getValue()))
                .map(line -> line.getKey().text())
                .findFirst();
    }

    private static List<String> differingColumns(TableDefinition table, String left, String right) {
        String[] theirs = left.split(",", -1);
        String[] ours = right.split(",", -1);
        return IntStream.range(0, theirs.length)
                .filter(place -> !theirs[place].equals(ours[place]))
                .mapToObj(place -> table.columns().get(place).name())
                .toList();
    }
}
