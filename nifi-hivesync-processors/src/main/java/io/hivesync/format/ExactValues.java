package io.hivesync.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Converts what a reader gives for a column, and refuses it unless it is certain to be the value that capture wrote. */
final class ExactValues {
    // Every value is checked, and regular expressions would be too slow for that.
    private static final byte[] TIME_FORM = "0000-00-00 00:00:00.000000".getBytes(ISO_8859_1);
    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_LENGTH = 19;

    private ExactValues() {}

    static Object convert(Column column, Object value) throws BadBatch {
        Object exact =
                switch (column.type()) {
                    case BOOLEAN -> value instanceof Boolean ? value : null;
                    case TINYINT, SMALLINT, INT -> integer(value, column.type());
                    case BIGINT -> isIntegral(value) ? (Object) ((Number) value).longValue() : null;
                    case FLOAT ->
                        value instanceof Number number && Float.isFinite(number.floatValue())
                                ? (Object) number.floatValue()
                                : null;
                    case DOUBLE -> value instanceof Double number && Double.isFinite(number) ? value : null;
                    case TEXT -> value instanceof CharSequence ? value.toString() : null;
                    case BINARY -> bytes(value);
                    case DECIMAL, DATE, DATETIME, TIMESTAMP -> inForm(column, value);
                };
        if (exact == null) {
            throw new BadBatch("Column " + column.name() + " is " + column.type() + ", and a record has a "
                    + value.getClass().getSimpleName() + " for it that is not exactly such a value. If a Record Reader"
                    + " infers its schema, have it use the schema text ${avro.schema} instead.");
        }
        return exact;
    }

    private static boolean isIntegral(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    private static @Nullable Integer integer(Object value, ColumnType type) {
        return isIntegral(value) && holds(type, ((Number) value).longValue()) ? ((Number) value).intValue() : null;
    }

    static boolean holds(ColumnType type, long number) {
        return switch (type) {
            case TINYINT -> number == (byte) number;
            case SMALLINT -> number == (short) number;
            case INT -> number == (int) number;
            default -> true;
        };
    }

    private static @Nullable String inForm(Column column, Object value) {
        byte[] text = value.toString().getBytes(UTF_8);
        return value instanceof CharSequence && hasForm(column, text, 0, text.length) ? value.toString() : null;
    }

    static boolean hasForm(Column column, byte[] text, int start, int end) {
        int length = end - start;
        return switch (column.type()) {
            case DECIMAL -> isDecimal(column, text, start, end);
            case DATE -> length == DATE_LENGTH && isTime(text, start, length);
            case DATETIME, TIMESTAMP ->
                length >= SECONDS_LENGTH
                        && length <= TIME_FORM.length
                        && text[end - 1] != '.'
                        && isTime(text, start, length);
            default -> true;
        };
    }

    private static boolean isTime(byte[] text, int start, int length) {
        for (int i = 0; i < length; i++) {
            if (TIME_FORM[i] != (isDigit(text[start + i]) ? '0' : text[start + i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDecimal(Column column, byte[] text, int start, int end) {
        int first = start < end && text[start] == '-' ? start + 1 : start;
        int point = endOfDigits(text, first, end);
        int fraction = point < end && text[point] == '.' ? endOfDigits(text, point + 1, end) - point - 1 : 0;
        if (point == first || end != point + (fraction == 0 ? 0 : 1 + fraction)) {
            return false;
        }
        int whole = point == first + 1 && text[first] == '0' ? 0 : point - first;
        return whole <= column.precision() - column.scale() && fraction <= column.scale();
    }

    private static int endOfDigits(byte[] text, int start, int end) {
        int position = start;
        while (position < end && isDigit(text[position])) {
            position++;
        }
        return position;
    }

    private static boolean isDigit(byte letter) {
        return letter >= '0' && letter <= '9';
    }

    private static byte @Nullable [] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            return AvroContent.bytesOf(buffer);
        }
        if (value instanceof Object[] numbers) {
            byte[] bytes = new byte[numbers.length];
            for (int i = 0; i < bytes.length; i++) {
                Integer number = numbers[i] == null ? null : integer(numbers[i], ColumnType.TINYINT);
                if (number == null) {
                    return null;
                }
                bytes[i] = number.byteValue();
            }
            return bytes;
        }
        return value instanceof byte[] bytes ? bytes : null;
    }
}
