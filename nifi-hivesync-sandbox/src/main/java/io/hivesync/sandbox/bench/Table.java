package io.hivesync.sandbox.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Measurements as text. A line that others are compared with comes once, before the first of them. */
public final class Table {
    private static final List<String> HEADINGS =
            List.of("#", "Measure", "Rows", "Seconds", "Rows/s", "Ratio", "To", "Bar", "Reached");
    private static final String ALIGNMENT = "rlrrrrlll";

    private Table() {}

    public static String of(List<Measurement> measurements) {
        List<Measurement> lines = measurements.stream()
                .flatMap(one -> Stream.concat(Stream.ofNullable(one.base()), Stream.of(one)))
                .distinct()
                .toList();
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        lines.forEach(line -> rows.add(cells(line, lines)));
        StringBuilder format = new StringBuilder();
        for (int column = 0; column < HEADINGS.size(); column++) {
            format.append(ALIGNMENT.charAt(column) == 'l' ? "%-" : "%")
                    .append(width(rows, column))
                    .append("s  ");
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(format.toString().formatted(row.toArray()).stripTrailing())
                    .append('\n');
        }
        return text.toString();
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }

    private static List<String> cells(Measurement line, List<Measurement> lines) {
        Measurement base = line.base();
        Measurement.Bar bar = line.bar();
        return List.of(
                String.valueOf(lines.indexOf(line) + 1),
                line.what(),
                line.rows() > 0 ? String.format(Locale.ROOT, "%,d", line.rows()) : "",
                line.isCount() ? "" : String.format(Locale.ROOT, "%.3f", line.seconds()),
                line.hasRate() ? Measurement.rounded(line.rowsPerSecond()) : "",
                base == null ? "" : Measurement.rounded(line.ratioTo(base)),
                base == null
                        ? ""
                        : (line.hasRate() ? "rate of " : line.isCount() ? "count of " : "time of ")
                                + (lines.indexOf(base) + 1),
                bar == null ? "" : bar.text(),
                bar == null ? "" : bar.reached() ? "yes" : "NO");
    }
}
