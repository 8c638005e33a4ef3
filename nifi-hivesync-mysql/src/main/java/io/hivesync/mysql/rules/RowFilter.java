package io.hivesync.mysql.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.hivesync.model.Row;
import io.hivesync.model.rules.Condition;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.schema.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** A {@code where} on one shape of a table. It gives the same answer for a row of the binlog as its SQL gives on the source. */
public final class RowFilter {
    static final RowFilter ALL = new RowFilter(new Part(row -> Truth.TRUE, ""), List.of());

    /** These are in the order in which AND takes the least and OR the greatest. */
    private enum Truth {
        FALSE,
        UNKNOWN,
        TRUE;

        static Truth of(boolean holds) {
            return holds ? TRUE : FALSE;
        }

        Truth negated() {
            return this == UNKNOWN ? this : of(this == FALSE);
        }
    }

    private record Part(Function<Row, Truth> test, String sql) {}

    private final Part whole;
    private final List<Integer> places;

    private RowFilter(Part whole, List<Integer> places) {
        this.whole = whole;
        this.places = places;
    }

    /**
     * Throws an {@link IllegalArgumentException} if a value does not suit its column.
     *
     * @param ids of the columns that the condition names
     */
    static RowFilter of(Condition condition, Map<String, Integer> ids, SourceTable shape) {
        Map<String, Integer> places = Map.copyOf(Maps.transformValues(ids, shape::placeOf));
        return new RowFilter(
                partOf(condition, name -> requireNonNull(places.get(name)), shape), List.copyOf(places.values()));
    }

    private static Part partOf(Condition condition, ToIntFunction<String> places, SourceTable shape) {
        if (condition instanceof Condition.Comparison comparison) {
            int place = places.applyAsInt(comparison.column());
            ColumnComparison test = ColumnComparison.of(shape.columns().get(place), comparison);
            return new Part(
                    row -> {
                        Object value = row.get(place);
                        return value == null
                                ? Truth.UNKNOWN
                                : Truth.of(test.holds().test(value));
                    },
                    test.sql());
        }
        if (condition instanceof Condition.IsNull isNull) {
            int place = places.applyAsInt(isNull.column());
            // IS NULL would also hold for a zero date, and for the row that a session has just inserted.
            return new Part(
                    row -> Truth.of(row.get(place) == null),
                    "(" + Sql.quote(shape.columns().get(place).name()) + " <=> NULL)");
        }
        if (condition instanceof Condition.Not not) {
            Part part = partOf(not.part(), places, shape);
            return new Part(row -> part.test().apply(row).negated(), "(NOT " + part.sql() + ")");
        }
        Condition.Junction junction = (Condition.Junction) condition;
        return joined(
                junction.parts().stream()
                        .map(part -> partOf(part, places, shape))
                        .toList(),
                junction.connective() == Condition.Connective.AND ? Truth.TRUE : Truth.FALSE);
    }

    /** @param neutral what it comes to with no parts, which is true for AND and false for OR */
    private static Part joined(List<Part> parts, Truth neutral) {
        String sql = parts.isEmpty()
                ? neutral.name()
                : parts.stream().map(Part::sql).collect(joining(neutral == Truth.TRUE ? " AND " : " OR ", "(", ")"));
        return new Part(
                row -> {
                    Truth all = neutral;
                    for (Part part : parts) {
                        Truth own = part.test().apply(row);
                        all = neutral == Truth.TRUE ? Comparators.min(all, own) : Comparators.max(all, own);
                    }
                    return all;
                },
                sql);
    }

    public boolean matches(Row row) {
        return whole.test().apply(row) == Truth.TRUE;
    }

    /** Takes a row in which a null may be a value that the binlog lacks. */
    public boolean mayMatch(Row partial) {
        return places.stream().anyMatch(place -> partial.get(place) == null) || matches(partial);
    }

    /** Returns SQL that has none of the user's text, or the empty string for all rows. */
    public String sql() {
        return whole.sql();
    }
}
