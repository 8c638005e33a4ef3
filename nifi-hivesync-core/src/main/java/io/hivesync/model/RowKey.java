package io.hivesync.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.util.Digests;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row's identity as text. Two rows have equal text only where their source values are the same bytes. It stays the same
 * in each shape that {@link TableDefinition#canFollow} allows.
 */
public final class RowKey {
    private static final int DIGEST_DIGITS = 32;

    private RowKey() {}

    /**
     * Returns the prefix that keeps equal rows of two shards apart. The key of each of the shard's generations starts
     * with it too.
     */
    public static String prefixOfShard(TableId table) {
        return table.firstName().digest(table.source()) + '-';
    }

    public static String ofKeyed(TableDefinition table, Row row) {
        StringBuilder text = new StringBuilder();
        for (int column : table.key()) {
            text.append(spell(table.columns().get(column), row.get(column))).append(':');
        }
        return row.keyBytes() == null ? text.toString() : text + row.keyBytes();
    }

    /**
     * Returns the identity of a row without a key. The floor is part of it, so that a delete cancels no row from before
     * a TRUNCATE. A value that equals its column's initial value is left out, so that adding a column changes no
     * identity.
     */
    public static String ofKeyless(TableDefinition table, Sequence floor, Row row) {
        Map<Integer, String> byId = new TreeMap<>();
        @Nullable Object[] values = row.values().toArray();
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            String value = spell(column, values[i]);
            if (!value.equals(spell(column, column.initialValue()))) {
                byId.put(column.id(), value);
            }
        }
        StringBuilder text = new StringBuilder(floor.toString());
        byId.forEach((id, value) -> text.append(',').append(id).append(':').append(value));
        return Digests.hex(text.toString(), DIGEST_DIGITS);
    }

    /**
     * Returns the row for which {@link #ofKeyed} gives this text, with null outside its key. It refuses any other text.
     */
    public static Row parse(TableDefinition table, String text) {
        @Nullable Object[] values = new Object[table.columns().size()];
        int start = 0;
        for (int place : table.key()) {
            ColumnType type = table.columns().get(place).type();
            int end = start - 1;
            for (int colons = type == ColumnType.DATETIME || type == ColumnType.TIMESTAMP ? 3 : 1;
                    colons > 0;
                    colons--) {
                end = text.indexOf(':', end + 1);
                if (end < 0) {
                    throw new IllegalArgumentException("it is no key of this table");
                }
            }
            String part = text.substring(start, end);
            values[place] = switch (type) {
                case FLOAT -> Float.intBitsToFloat(Integer.parseInt(part));
                case DOUBLE -> Double.longBitsToDouble(Long.parseLong(part));
                case TEXT -> new String((byte[]) ColumnType.BINARY.parse(part), UTF_8);
                default -> type.parse(part);
            };
            start = end + 1;
        }
        return new Row(Arrays.asList(values), table.keyBytes() ? text.substring(start) : null);
    }

    /**
     * Returns a row's identity in a change log. That needs no floor, since a log tells rows apart by their sequences
     * too.
     */
    public static String inLog(TableDefinition table, Row row) {
        return table.hasKey() ? ofKeyed(table, row) : ofKeyless(table, Sequence.NONE, row);
    }

    public static boolean same(TableDefinition table, Row first, Row second) {
        for (int column : table.key()) {
            if (!Objects.deepEquals(first.get(column), second.get(column))) {
                return false;
            }
        }
        return Objects.equals(first.keyBytes(), second.keyBytes());
    }

    /**
     * Returns a value as text that stays the same when its column is widened. Floating point goes by its bits, because
     * JDK 19 changed how it prints.
     */
    public static String spell(Column column, @Nullable Object value) {
        if (value == null) {
            return "-";
        }
        return switch (column.type()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, BINARY ->
                column.type().print(value);
            case FLOAT -> Integer.toString(Float.floatToIntBits((Float) value));
            case DOUBLE -> Long.toString(Double.doubleToLongBits((Double) value));
            case TEXT -> ColumnType.BINARY.print(((String) value).getBytes(UTF_8));
            case DECIMAL, DATE, DATETIME, TIMESTAMP -> withoutEndZeros((String) value);
        };
    }

    /** Returns a decimal or a time without the zeros that end its fraction. */
    public static String withoutEndZeros(String text) {
        int point = text.indexOf('.');
        int end = text.length();
        while (point >= 0 && end > point && (text.charAt(end - 1) == '0' || end - 1 == point)) {
            end--;
        }
        return text.substring(0, end);
    }
}
