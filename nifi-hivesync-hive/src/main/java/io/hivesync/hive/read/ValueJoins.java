package io.hivesync.hive.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Sequence;
import io.hivesync.store.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * Writes the HiveQL that picks the rows which hold certain values in some columns. Text also matches if it differs only in the case
 * of ASCII letters or in trailing spaces.
 *
 * @param places indexes into the definition's columns
 */
record ValueJoins(MirrorQueries rows, List<Integer> places) {
    private static final int VALUES_PER_QUERY = 20_000;
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz";

    /**
     * Returns, for each query that it takes, what follows the table's name: the alias {@code c}, a join and a WHERE clause.
     *
     * @param values only rows whose last logged change is older than a value's sequence are picked
     */
    List<String> of(Map<List<String>, Sequence> values) {
        Map<String, Sequence> byText = new TreeMap<>();
        values.forEach((value, before) -> byText.merge(textOf(value), before, Sequence::max));
        String held = places.stream()
                .map(place -> rows.text(
                        "c",
                        place,
                        value -> "sha2(" + (typeOf(place) == ColumnType.TEXT ? folded(value) : value) + ", 256)"))
                .collect(joining(", ',', ", "CONCAT(", ", '')"));
        List<String> joins = new ArrayList<>();
        for (List<Map.Entry<String, Sequence>> some : Iterables.partition(byText.entrySet(), VALUES_PER_QUERY)) {
            // The values come as one literal, since Hive takes long to compile a list.
            String wanted = "(SELECT str_to_map('"
                    + some.stream()
                            .map(one -> one.getKey() + "=" + one.getValue())
                            .collect(joining("/")) + "', '/', '=') wanted)";
            joins.add(" c JOIN (SELECT held, bound FROM " + wanted
                    + " m LATERAL VIEW explode(wanted) e AS held, bound) w ON " + held
                    + " = w.held WHERE " + isOlder(rows.sequence("c"))
                    + range(values.keySet()));
        }
        return joins;
    }

    // A row that the sink has rewritten for a cascade is as old as it was, in all other columns.
    private static String isOlder(String sequence) {
        String ofCascades = Sequence.NONE.ofCascades().toString();
        int row = ofCascades.lastIndexOf('-');
        return "(COALESCE(" + sequence + ", '') < w.bound OR SUBSTR(" + sequence + ", " + (row + 1) + ") = "
                + HiveQl.literal(ofCascades.substring(row)) + ")";
    }

    boolean beginWithInteger() {
        return rows.definition().columns().get(places.get(0)).holdsIntegers() && rows.holdsInteger(places.get(0));
    }

    // A range of integers lets Hive skip most row groups.
    private String range(Set<List<String>> values) {
        if (!beginWithInteger()) {
            return "";
        }
        LongSummaryStatistics all =
                values.stream().mapToLong(value -> Long.parseLong(value.get(0))).summaryStatistics();
        return " AND " + rows.column("c", places.get(0)) + " BETWEEN " + all.getMin() + " AND " + all.getMax();
    }

    // Hive's lower() goes by its server's locale.
    private static String folded(String text) {
        return "translate(rtrim(" + text + "), '" + Ascii.toUpperCase(LETTERS) + "', '" + LETTERS + "')";
    }

    private ColumnType typeOf(int place) {
        return rows.definition().columns().get(place).type();
    }

    private String textOf(List<String> value) {
        StringJoiner text = new StringJoiner(",");
        for (int part = 0; part < value.size(); part++) {
            ColumnType type = typeOf(places.get(part));
            String given = value.get(part);
            Object parsed = type == ColumnType.TEXT
                    ? Ascii.toLowerCase(CharMatcher.is(' ').trimTrailingFrom(given))
                    : type.parse(given);
            text.add(ValueText.of(type, parsed, rows.zone()));
        }
        return text.toString();
    }
}
