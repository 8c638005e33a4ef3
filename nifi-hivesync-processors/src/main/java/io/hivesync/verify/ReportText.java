package io.hivesync.verify;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Formats a report as a table for people to read. */
final class ReportText {
    private static final List<String> HEADINGS =
            List.of("TABLE", "RESULT", "ROWS", "MISSING", "EXTRA", "CHANGED", "REPAIR");
    private static final int MOST_KEYS = 10;

    private ReportText() {}

    static String of(Report report) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        for (TableResult table : report.tables()) {
            Object repair = table.repair() == TableResult.Repair.NONE ? "" : table.repair();
            rows.add(Stream.of(
                            table.name(),
                            table.result(),
                            table.rows(),
                            table.missing(),
                            table.extra(),
                            table.changed(),
                            repair)
                    .map(cell -> printable(cell.toString()))
                    .toList());
        }
        int[] widths = new int[HEADINGS.size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        StringJoiner text = new StringJoiner("\n", "", "\n");
        for (List<String> row : rows) {
            text.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                    .collect(joining("  "))
                    .stripTrailing());
        }
        text.add("");
        for (TableResult table : report.tables()) {
            details(table).forEach(line -> text.add(printable(table.name() + ": " + line)));
        }
        return text.add(summary(report)).toString();
    }

    private static List<String> details(TableResult table) {
        List<String> lines = new ArrayList<>();
        for (TableResult.Example example : Iterables.limit(table.keys(), MOST_KEYS)) {
            String key = Joiner.on(", ").withKeyValueSeparator('=').join(example.key());
            String columns = String.join(", ", example.columns());
            lines.add((key.isEmpty() ? "a row with no key" : key)
                    + (columns.isEmpty() ? " is " + example.difference() + " in Hive" : " differs in " + columns));
        }
        if (table.keys().size() > MOST_KEYS || (table.keys().isEmpty() && table.differingRows() > 0)) {
            lines.add(table.differingRows() + " rows differ"
                    + (table.columns().isEmpty() ? "" : ", in " + String.join(", ", table.columns())));
        }
        if (!table.note().isEmpty()) {
            lines.add(table.note());
        }
        return lines;
    }

    private static String summary(Report report) {
        int unchecked = report.with(TableResult.Outcome.UNCHECKED).size();
        int compared = report.tables().size()
                - unchecked
                - report.with(TableResult.Outcome.SKIPPED).size();
        String scope = count(compared, "table") + ", " + count(report.rows(), "row") + ".";
        return switch (report.result()) {
                    case "equal" -> "MySQL and Hive are equal: " + scope;
                    case "different" -> "MySQL and Hive differ. Compared: " + scope;
                    default -> count(unchecked, "table") + " could not be compared. Equal: " + scope;
                }
                + (report.reachedEnd() ? "" : " The next run goes on from here.");
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    // A control character in a key or a name could start a line of its own, or send a command to a terminal.
    private static String printable(String text) {
        return CharMatcher.javaIsoControl().replaceFrom(text, '?');
    }
}
