package io.hivesync.hive.records;

import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.Value;
import io.hivesync.hive.types.Value.Kind;
import io.hivesync.hive.types.ValueParser;
import io.hivesync.util.Redaction;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts values to a primitive type. */
record ScalarConverter(String column, HiveType type) implements CellConverter {
    private static final Pattern HALF_A_CHARACTER = Pattern.compile("\\p{Cs}");

    @Override
    public @Nullable Object cell(Object value, Records records) throws BadRecords {
        boolean textual = type.kind() == Kind.TEXT || type.kind() == Kind.BINARY;
        if (!textual && value instanceof String text && text.isBlank()) {
            return null;
        }
        Value fitted;
        try {
            fitted = type.fit(spell(value));
        } catch (IllegalArgumentException e) {
            throw records.refusal(
                    column,
                    "the value for this " + type.name() + " " + Redaction.describe(e)
                            + ". Correct the value, or give the column a type that holds it.");
        }
        // A FLOAT or DOUBLE column keeps no more digits than the reader's own float or double, so no check is needed.
        boolean sameWidth = (value instanceof Float && type.kind() == Kind.FLOAT)
                || (value instanceof Double && type.kind() == Kind.DOUBLE);
        if (!sameWidth) {
            records.confirm(value, textual ? Records.Aspect.SPELLING : Records.Aspect.VALUE, column);
        }
        return Cells.of(type, fitted);
    }

    private Value spell(Object value) {
        if (value instanceof String text) {
            if (HALF_A_CHARACTER.matcher(text).find()) {
                throw new IllegalArgumentException("has half of a surrogate pair, which UTF-8 cannot hold");
            }
            return Value.of(text);
        }
        if (value instanceof byte[] bytes) {
            return Value.of(bytes);
        }
        if (value instanceof List<?> numbers && type.kind() == Kind.BINARY) {
            return spell(bytes(numbers));
        }
        if (value instanceof List || value instanceof Map) {
            throw new IllegalArgumentException("is an array, a map or a record");
        }
        if (value instanceof LocalDateTime time) {
            return new Value(Kind.TIMESTAMP, ValueParser.print(time));
        }
        if (value instanceof BigDecimal number && type.kind() == Kind.TEXT) {
            return new Value(Kind.NUMBER, ValueParser.number(number.toString()).toPlainString());
        }
        Kind kind = value instanceof Boolean
                ? Kind.BOOLEAN
                : value instanceof Float ? Kind.FLOAT : value instanceof Double ? Kind.DOUBLE : Kind.NUMBER;
        return new Value(kind, value.toString());
    }

    // NiFi's records, and the JSON that it writes of them, hold bytes as an array of numbers.
    private static byte[] bytes(List<?> numbers) {
        byte[] bytes = new byte[numbers.size()];
        for (int i = 0; i < bytes.length; i++) {
            if (!(numbers.get(i) instanceof Number number) || number.doubleValue() != number.byteValue()) {
                throw new IllegalArgumentException("is an array of other things than bytes from -128 to 127");
            }
            bytes[i] = number.byteValue();
        }
        return bytes;
    }
}
