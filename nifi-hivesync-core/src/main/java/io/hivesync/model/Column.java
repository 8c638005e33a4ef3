package io.hivesync.model;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column under its source name. Precision and scale are 0 unless it is a decimal.
 *
 * @param id stays through renames and moves, and is never given to another column of the table
 * @param initial what the source gave the rows that it held when the column was added, as {@link ColumnType#print} has it
 */
public record Column(
        int id,
        String name,
        ColumnType type,
        int precision,
        int scale,
        String comment,
        @Nullable String initial) {
    /** A decimal of up to this many digits is a number in Hive. A longer one is text there. */
    public static final int LONGEST_DECIMAL = 38;

    private static final Map<ColumnType, Integer> DIGITS =
            Map.of(ColumnType.TINYINT, 3, ColumnType.SMALLINT, 5, ColumnType.INT, 10, ColumnType.BIGINT, 19);

    public static Column of(int id, String name, ColumnType type) {
        return new Column(id, name, type, 0, 0, "", null);
    }

    public Column withId(int other) {
        return new Column(other, name, type, precision, scale, comment, initial);
    }

    public Column named(String other) {
        return new Column(id, other, type, precision, scale, comment, initial);
    }

    public @Nullable Object initialValue() {
        return initial == null ? null : type.parse(initial);
    }

    /** Returns whether each value of the other column is the same value in this one. */
    public boolean holdsAllOf(Column other) {
        if (holdsIntegers()) {
            return other.holdsIntegers() && wholeDigits() >= other.wholeDigits();
        }
        if (type != ColumnType.DECIMAL || !(other.holdsIntegers() || other.type == type)) {
            return type == other.type;
        }
        boolean sameForm = precision <= LONGEST_DECIMAL || (other.precision > LONGEST_DECIMAL && scale == other.scale);
        return sameForm && scale >= other.scale && wholeDigits() >= other.wholeDigits();
    }

    /** Compares two of its values, which may be of a narrower type or have more zeros at the end of a fraction. */
    public boolean areSame(@Nullable Object one, @Nullable Object other) {
        if (Objects.deepEquals(one, other) || one == null || other == null) {
            return Objects.deepEquals(one, other);
        }
        return switch (type) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL, DATETIME, TIMESTAMP ->
                RowKey.withoutEndZeros(one.toString()).equals(RowKey.withoutEndZeros(other.toString()));
            case BOOLEAN, FLOAT, DOUBLE, TEXT, BINARY, DATE -> false;
        };
    }

    public boolean holdsIntegers() {
        return DIGITS.containsKey(type);
    }

    public int wholeDigits() {
        return DIGITS.getOrDefault(type, precision - scale);
    }
}
