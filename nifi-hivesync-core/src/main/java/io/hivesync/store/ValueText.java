package io.hivesync.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/**
 * Gives each value a text that the mirror and the source can both compute. Equal values have equal texts, whatever
 * their columns' scales, and no text holds a comma.
 */
public final class ValueText {
    /** In a row's text this comes before each value, so that a NULL, which has no text, differs from all values. */
    public static final String PRESENT = "=";

    /** This keeps a power of two well away from where the floor of a rounded logarithm could go either way. */
    public static final double LOG_SHIFT = 0.3183;

    public static final int LOWEST_EXPONENT = Double.MIN_EXPONENT;
    public static final int MANTISSA_BITS = 53;

    private ValueText() {}

    /** Returns a row's text: that of each of these columns, between commas. */
    public static String ofRow(TableDefinition definition, List<Integer> columns, Row row, ZoneId zone) {
        StringJoiner text = new StringJoiner(",");
        for (int column : columns) {
            Object value = row.get(column);
            text.add(
                    value == null
                            ? ""
                            : PRESENT + of(definition.columns().get(column).type(), value, zone));
        }
        return text.toString();
    }

    /** Returns a value's text. Strings and bytes are given by their SHA-256. */
    public static String of(ColumnType type, Object value, ZoneId zone) {
        return switch (type) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case TINYINT, SMALLINT, INT, BIGINT, DATE -> value.toString();
            case DECIMAL, DATETIME -> RowKey.withoutEndZeros((String) value);
            case TIMESTAMP -> RowKey.withoutEndZeros(HiveTimes.inZone((String) value, zone.normalized()));
            case FLOAT, DOUBLE -> ofReal(((Number) value).doubleValue());
            case TEXT -> sha256(((String) value).getBytes(UTF_8));
            case BINARY -> sha256((byte[]) value);
        };
    }

    // The servers print fractions in different ways, but both scale by a power of two exactly.
    private static String ofReal(double value) {
        if (value == 0) {
            return "0";
        }
        int exponent = Math.max(LOWEST_EXPONENT, (int) Math.floor(Math.log(Math.abs(value)) / Math.log(2) - LOG_SHIFT));
        return (long) Math.scalb(value, MANTISSA_BITS - exponent) + "p" + exponent;
    }

    private static String sha256(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }

    /** Reads such a text back, with text and bytes in hex in place of their digest. A TIMESTAMP needs a zone with one offset. */
    public static Object parse(ColumnType type, String text, ZoneId zone) {
        return switch (type) {
            case BOOLEAN -> text.equals("1");
            case TINYINT, SMALLINT, INT, BIGINT, DATE, DECIMAL, DATETIME -> type.parse(text);
            case TIMESTAMP ->
                HiveTimes.inZone(
                        text,
                        ZoneOffset.ofTotalSeconds(
                                -zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds()));
            case FLOAT -> (float) parseReal(text);
            case DOUBLE -> parseReal(text);
            case TEXT -> new String(HexFormat.of().parseHex(text), UTF_8);
            case BINARY -> HexFormat.of().parseHex(text);
        };
    }

    private static double parseReal(String text) {
        int mark = text.indexOf('p');
        return mark < 0
                ? 0
                : Math.scalb(
                        (double) Long.parseLong(text.substring(0, mark)),
                        Integer.parseInt(text.substring(mark + 1)) - MANTISSA_BITS);
    }
}
