package io.hivesync.hive.acid;

import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Writes a row's values into ORC's vectors. A cell is a Boolean, a Long for every integer, a Float, a Double, a {@link
 * HiveDecimal}, a String, a byte[], a LocalDate or a LocalDateTime. An array or a struct is a List, a map is a Map, and a union is
 * a {@link Tagged}.
 */
public final class Cells {
    private static final int BYTES_PER_OBJECT = 48;

    /** A union's value, with the place of its type. */
    public record Tagged(int tag, Object value) {}

    private Cells() {}

    /** Converts a value that has been fitted to a primitive type. */
    public static @Nullable Object of(HiveType type, Value fitted) {
        String text = fitted.text();
        return switch (fitted.kind()) {
            case NULL -> null;
            case BOOLEAN -> Boolean.valueOf(text);
            case NUMBER -> type.name().startsWith("decimal") ? HiveDecimal.create(text) : (Object) Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case TEXT -> text;
            case BINARY -> Base64.getDecoder().decode(text);
            case DATE -> LocalDate.parse(text);
            case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
        };
    }

    public static long heapBytes(@Nullable Object cell) {
        if (cell == null) {
            return Long.BYTES;
        }
        long bytes = BYTES_PER_OBJECT;
        if (cell instanceof String text) {
            bytes += 2L * text.length();
        } else if (cell instanceof byte[] binary) {
            bytes += binary.length;
        } else if (cell instanceof Collection<?> parts) {
            for (Object part : parts) {
                bytes += heapBytes(part);
            }
        } else if (cell instanceof Map<?, ?> map) {
            bytes += (long) BYTES_PER_OBJECT * map.size() + heapBytes(map.keySet()) + heapBytes(map.values());
        } else if (cell instanceof Tagged union) {
            bytes += heapBytes(union.value());
        }
        return bytes;
    }

    static void set(ColumnVector[] columns, int position, List<?> row) {
        for (int i = 0; i < columns.length; i++) {
            set(columns[i], position, row.get(i));
        }
    }

    /** Sets one value. Besides the forms above it takes the cells of a {@link FittedRow}, where decimals and times are text. */
    public static void set(ColumnVector column, int position, @Nullable Object cell) {
        if (cell == null) {
            Vectors.setNull(column, position);
        } else if (cell instanceof byte[] bytes) {
            Vectors.setBytes(column, position, bytes);
        } else if (cell instanceof String || column instanceof BytesColumnVector) {
            Vectors.setText(column, position, cell.toString());
        } else if (column instanceof LongColumnVector numbers) {
            numbers.vector[position] = cell instanceof LocalDate day
                    ? day.toEpochDay()
                    : cell instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) cell).longValue();
        } else if (column instanceof DoubleColumnVector numbers) {
            numbers.vector[position] = ((Number) cell).doubleValue();
        } else if (column instanceof DecimalColumnVector decimals) {
            decimals.vector[position].set(
                    cell instanceof HiveDecimal decimal ? decimal : HiveDecimal.create(cell.toString()));
        } else if (column instanceof TimestampColumnVector times) {
            Instant time = ((LocalDateTime) cell).toInstant(ZoneOffset.UTC);
            times.time[position] = time.getEpochSecond() * 1000 + time.getNano() / 1_000_000;
            times.nanos[position] = time.getNano();
        } else {
            setNested(column, position, cell);
        }
    }

    private static void setNested(ColumnVector column, int position, Object cell) {
        if (column instanceof StructColumnVector struct) {
            set(struct.fields, position, (List<?>) cell);
        } else if (column instanceof ListColumnVector list) {
            List<?> elements = (List<?>) cell;
            append(list.child, reserve(list, position, elements.size()), elements);
        } else if (column instanceof MapColumnVector map) {
            Map<?, ?> entries = (Map<?, ?>) cell;
            int start = reserve(map, position, entries.size());
            append(map.keys, start, entries.keySet());
            append(map.values, start, entries.values());
        } else {
            UnionColumnVector union = (UnionColumnVector) column;
            Tagged tagged = (Tagged) cell;
            union.tags[position] = tagged.tag();
            set(union.fields[tagged.tag()], position, tagged.value());
        }
    }

    private static int reserve(MultiValuedColumnVector column, int position, int count) {
        int start = column.childCount;
        column.offsets[position] = start;
        column.lengths[position] = count;
        column.childCount += count;
        return start;
    }

    private static void append(ColumnVector child, int start, Collection<?> cells) {
        if (start + cells.size() > child.isNull.length) {
            child.ensureSize(2 * (start + cells.size()), true);
        }
        int position = start;
        for (Object cell : cells) {
            set(child, position++, cell);
        }
    }
}
