package io.hivesync.mysql.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivesync.model.ColumnType;
import io.hivesync.model.rules.Condition;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One comparison of a {@code where}, for a column's values that are not NULL and as the source's SQL. */
record ColumnComparison(Predicate<Object> holds, String sql) {
    // The source's exact numbers have no more digits.
    private static final int MOST_DIGITS = 65;
    private static final int MOST_SCALE = 30;
    private static final String MIDNIGHT = "0000-00-00 00:00:00.000000";
    private static final DateTimeFormatter TYPED = DateTimeFormatter.ofPattern(
                    "uuuu-M-d[ H:mm[:ss[.SSSSSS][.SSSSS][.SSSS][.SSS][.SS][.S]][ ][XXX]]", Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final DateTimeFormatter WHOLE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** Throws an {@link IllegalArgumentException} if a value does not suit the column. */
    static ColumnComparison of(SourceColumn column, Condition.Comparison comparison) {
        SourceType type = column.type();
        String name = Sql.quote(column.name());
        if (type.columnType() == ColumnType.BINARY || type.is("json", "time") || type.hasTwoDigitYears()) {
            throw new IllegalArgumentException("compares " + column.name() + ", which is " + type.name()
                    + ". Only IS NULL goes with such a column");
        }
        return switch (type.columnType()) {
            case TEXT -> ofText(column, comparison);
            case DATE, DATETIME, TIMESTAMP ->
                comparing(
                        comparison,
                        typed -> timeOf(column, typed),
                        value -> value + MIDNIGHT.substring(value.toString().length()),
                        name,
                        time -> "CAST('" + time + "' AS DATETIME(6))");
            case FLOAT, DOUBLE ->
                comparing(
                        comparison,
                        typed -> realOf(column, typed),
                        value -> ((Number) value).doubleValue() + 0.0,
                        "(" + name + " * 1e0)",
                        real -> String.format(Locale.ROOT, "%.17e", new BigDecimal(real)));
            // A YEAR would take 24 for 2024, and a BIT compares as bytes in places.
            default ->
                comparing(
                        comparison,
                        typed -> numberOf(column, typed),
                        ColumnComparison::exact,
                        type.is("year", "bit") ? "CAST(" + name + " AS UNSIGNED)" : name,
                        BigDecimal::toPlainString);
        };
    }

    private static <T extends Comparable<T>> ColumnComparison comparing(
            Condition.Comparison comparison,
            Function<Condition.Value, T> given,
            Function<Object, T> stored,
            String expression,
            Function<T, String> literal) {
        NavigableSet<T> values = comparison.values().stream().map(given).collect(Collectors.toCollection(TreeSet::new));
        Condition.Operator operator = comparison.operator();
        if (values.size() > 1) {
            return new ColumnComparison(
                    value -> values.contains(stored.apply(value)),
                    values.stream().map(literal).collect(joining(", ", "(" + expression + " IN (", "))")));
        }
        T only = values.first();
        return new ColumnComparison(
                value -> operator.holds(stored.apply(value).compareTo(only)),
                "(" + expression + " " + operator.sign() + " " + literal.apply(only) + ")");
    }

    // Both sides compare the bytes of UTF-8, since only the source knows its collations. Hex sorts as bytes do.
    private static ColumnComparison ofText(SourceColumn column, Condition.Comparison comparison) {
        String name = Sql.quote(column.name());
        Function<Object, String> hex = text -> HexFormat.of().formatHex(((String) text).getBytes(UTF_8));
        ColumnComparison exact = comparing(
                comparison,
                typed -> {
                    if (!typed.quoted()) {
                        throw new IllegalArgumentException("compares the text " + column.name() + " with the number "
                                + typed + ". Put that in single quotes");
                    }
                    return hex.apply(typed.text());
                },
                hex,
                "CAST(CONVERT(CONCAT(" + name + ") USING utf8mb4) AS BINARY)",
                bytes -> "X'" + bytes + "'");
        // The source refuses to compare a column with text that its character set lacks.
        boolean mayUseIndex = comparison.operator() == Condition.Operator.EQUAL
                && column.type().is("char", "varchar")
                && (column.type().charset().equals("utf8mb4")
                        || comparison.values().stream()
                                .allMatch(value -> value.text().matches("[a-zA-Z0-9 _.-]*")));
        String indexed = comparison.values().stream()
                .map(value -> "_utf8mb4 X'" + hex.apply(value.text()) + "'")
                .collect(joining(", ", name + " IN (", ")"));
        return mayUseIndex ? new ColumnComparison(exact.holds, "(" + indexed + " AND " + exact.sql + ")") : exact;
    }

    private static BigDecimal exact(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value instanceof Number whole ? BigDecimal.valueOf(whole.longValue()) : new BigDecimal(value.toString());
    }

    private static BigDecimal numberOf(SourceColumn column, Condition.Value typed) {
        BigDecimal number = parse(column, typed).stripTrailingZeros();
        if (number.scale() > MOST_SCALE || (long) number.precision() - Math.min(0, number.scale()) > MOST_DIGITS) {
            throw new IllegalArgumentException("compares " + column.name() + " with " + typed
                    + ", which has more digits than MySQL's numbers. Shorten it");
        }
        return number;
    }

    private static double realOf(SourceColumn column, Condition.Value typed) {
        double real = parse(column, typed).doubleValue() + 0.0;
        if (Double.isInfinite(real)) {
            throw new IllegalArgumentException("compares " + column.name() + " with " + typed
                    + ", which is larger than MySQL's numbers. Shorten it");
        }
        return real;
    }

    private static BigDecimal parse(SourceColumn column, Condition.Value typed) {
        try {
            return new BigDecimal(typed.text().strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "compares the number " + column.name() + " with " + typed + ". Write a number, as in 12.5", e);
        }
    }

    private static String timeOf(SourceColumn column, Condition.Value typed) {
        String text = typed.text()
                .strip()
                .toUpperCase(Locale.ROOT)
                .replace('T', ' ')
                .replaceFirst("^(\\d{4})[/.](\\d+)[/.]", "$1-$2-");
        try {
            TemporalAccessor time = TYPED.parseBest(text, OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
            if (time instanceof OffsetDateTime instant && column.type().is("timestamp")) {
                return WHOLE.format(instant.withOffsetSameInstant(ZoneOffset.UTC));
            }
            if (!(time instanceof OffsetDateTime)) {
                return WHOLE.format(time instanceof LocalDate day ? day.atStartOfDay() : time);
            }
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "compares the time " + column.name() + " with " + typed
                            + ". Write that as in '2024-12-31' or '2024-12-31 23:59:59'",
                    e);
        }
        throw new IllegalArgumentException(
                "compares " + column.name() + ", which has no time zone, with " + typed + ". Leave the offset out");
    }
}
