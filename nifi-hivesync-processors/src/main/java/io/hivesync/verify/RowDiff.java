package io.hivesync.verify;

import io.hivesync.model.TableDefinition;
import io.hivesync.store.MirrorRows;
import io.hivesync.verify.Difference.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Cancels the source's rows against the mirror's, and keeps only those that have no equal on the other side. */
final class RowDiff {
    private record Line(String identity, String text) {}

    // The count is positive for a row that only the source has, and negative for one that only the mirror has.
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
        Map<String, String> onSource = new HashMap<>();
        Map<String, String> inMirror = new HashMap<>();
        Map<String, Long> counts = new LinkedHashMap<>();
        surplus.forEach((line, count) -> {
            (count > 0 ? onSource : inMirror).putIfAbsent(line.identity(), line.text());
            counts.merge(line.identity(), Math.abs(count), Long::sum);
        });
        List<Difference> differences = new ArrayList<>();
        counts.forEach((identity, rows) -> {
            String source = onSource.get(identity);
            String mirror = inMirror.get(identity);
            boolean repairable = table.hasKey() && !beyondRepair.contains(identity);
            differences.add(
                    source != null && mirror != null
                            ? new Difference(
                                    identity, repairable, Kind.CHANGED, 1, differingColumns(table, source, mirror))
                            : new Difference(
                                    identity, repairable, source != null ? Kind.MISSING : Kind.EXTRA, rows, List.of()));
        });
        return differences;
    }

    private static List<String> differingColumns(TableDefinition table, String source, String mirror) {
        String[] sourceValues = source.split(",", -1);
        String[] mirrorValues = mirror.split(",", -1);
        return IntStream.range(0, sourceValues.length)
                .filter(place -> !sourceValues[place].equals(mirrorValues[place]))
                .mapToObj(place -> table.columns().get(place).name())
                .toList();
    }
}
