package io.hivesync.lake.layout;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.HiveTimes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Converts between the source's values and those of a lake's rows. */
public final class LakeValues {
    private static final long MICROS = 1_000_000;
    private static final int NANOS_PER_MICRO = 1_000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private LakeValues() {}

    public static Type typeOf(Column column) {
        return switch (column.type()) {
            case BOOLEAN -> Types.BooleanType.get();
            case TINYINT, SMALLINT, INT -> Types.IntegerType.get();
            case BIGINT -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL ->
                isText(column) ? Types.StringType.get() : Types.DecimalType.of(column.precision(), column.scale());
            case TEXT -> Types.StringType.get();
            case BINARY -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case DATETIME -> Types.TimestampType.withoutZone();
            case TIMESTAMP -> Types.TimestampType.withZone();
        };
    }

    private static boolean isText(Column decimal) {
        return decimal.precision() > Column.LONGEST_DECIMAL;
    }

    /** Takes a value of this column or of a narrower one. It returns null for a date that does not exist. */
    public static @Nullable Object toLake(Column column, Object value) {
        return switch (column.type()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, FLOAT, DOUBLE, TEXT -> value;
            case BIGINT -> value instanceof Integer narrow ? (Object) narrow.longValue() : value;
            case DECIMAL -> isText(column) ? value : new BigDecimal(value.toString()).setScale(column.scale());
            case BINARY -> ByteBuffer.wrap((byte[]) value);
            case DATE, DATETIME, TIMESTAMP -> {
                byte[] text = ((String) value).getBytes(ISO_8859_1);
                yield timeOf(column.type(), text, 0, text.length);
            }
        };
    }

    /** Converts a value that is held as bytes, as {@link EncodedValues.Visitor#bytes} gives it. Text is never decoded. */
    static @Nullable Object toLake(Column column, byte[] bytes, int start, int length) {
        return switch (column.type()) {
            case TEXT -> new Utf8(Arrays.copyOfRange(bytes, start, start + length));
            case BINARY -> ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, start + length));
            case DATE, DATETIME, TIMESTAMP -> timeOf(column.type(), bytes, start, length);
            default -> toLake(column, new String(bytes, start, length, ISO_8859_1));
        };
    }

    private static @Nullable Object timeOf(ColumnType type, byte[] text, int start, int length) {
        if (!HiveTimes.isDate(text, start)) {
            return null;
        }
        if (type == ColumnType.DATE) {
            return (int) HiveTimes.epochDay(text, start);
        }
        return HiveTimes.epochSecond(text, start) * MICROS + HiveTimes.nanos(text, start, length) / NANOS_PER_MICRO;
    }

    /** Returns a stored number, text or time as the source spells it. A TIMESTAMP is in UTC. */
    public static String textOf(Type type, Object stored) {
        return switch (type.typeId()) {
            case DECIMAL -> ((BigDecimal) stored).toPlainString();
            case DATE -> LocalDate.ofEpochDay((Integer) stored).toString();
            case TIMESTAMP -> TIME.format(DateTimeUtil.timestampFromMicros((Long) stored));
            default -> stored.toString();
        };
    }

    public static Object toSource(Column column, Object stored) {
        return switch (column.type()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE -> stored;

            case BINARY -> ByteBuffers.toByteArray(ByteBuffers.copy((ByteBuffer) stored));
            case DECIMAL -> stored instanceof BigDecimal number ? number.toPlainString() : stored.toString();
            case TEXT, DATE, DATETIME, TIMESTAMP -> textOf(typeOf(column), stored);
        };
    }
}
