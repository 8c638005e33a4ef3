package io.hivesync.hive.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.Value.Kind;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and the values that it holds exactly. Hive's own casts round, cut or give NULL without an error.
 *
 * @param kind NULL for a type that no {@link Value} has, such as an array
 * @param size an integer's bits, a decimal's digits, or a text's characters; else 0
 */
public record HiveType(String name, Kind kind, int size, int scale) {
    private static final Pattern SIZED = Pattern.compile("(decimal|varchar|char)\\((\\d+)(?:,(\\d+))?\\)");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern LOOSE_NUMBER = Pattern.compile("\\s*[+-]?([\\d.]+([eE][+-]?\\d+)?|NaN|Infinity)\\s*");
    private static final Pattern LOOSE_TIME = Pattern.compile("(?s)\\s*\\d+-\\d+-\\d+.*");

    public static HiveType of(String described) {
        String name = described.strip().toLowerCase(Locale.ROOT);
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) {
            Kind kind = sized.group(1).equals("decimal") ? Kind.NUMBER : Kind.TEXT;
            return new HiveType(name, kind, Integer.parseInt(sized.group(2)), NumberUtils.toInt(sized.group(3)));
        }
        return switch (name) {
            case "tinyint" -> new HiveType(name, Kind.NUMBER, Byte.SIZE, 0);
            case "smallint" -> new HiveType(name, Kind.NUMBER, Short.SIZE, 0);
            case "int" -> new HiveType(name, Kind.NUMBER, Integer.SIZE, 0);
            case "bigint" -> new HiveType(name, Kind.NUMBER, Long.SIZE, 0);
            case "string" -> new HiveType(name, Kind.TEXT, Integer.MAX_VALUE, 0);
            case "boolean", "float", "double", "binary", "date", "timestamp" ->
                new HiveType(name, Kind.valueOf(name.toUpperCase(Locale.ROOT)), 0, 0);
            default -> new HiveType(described.strip(), Kind.NULL, 0, 0);
        };
    }

    public boolean isPlain() {
        return kind != Kind.NULL;
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    /** Whether each value of the other type is the same value in this one. */
    public boolean holdsAllOf(HiveType other) {
        return (kind == Kind.NUMBER && other.kind == Kind.NUMBER) ? canHold(other.asNumberColumn()) : equals(other);
    }

    /**
     * Whether this type can take the values of a source's column. Only {@link #fit} can tell whether one value is too long for a
     * VARCHAR, or whether a TINYINT is a BOOLEAN.
     */
    public boolean canHold(Column column) {
        ColumnType source = column.type();
        return switch (kind) {
            case NULL -> false;
            case TEXT -> source != ColumnType.BINARY;
            case BINARY -> source == ColumnType.BINARY;
            case BOOLEAN -> source == ColumnType.BOOLEAN || source == ColumnType.TINYINT;
            case NUMBER -> source == ColumnType.BOOLEAN || asNumberColumn().holdsAllOf(column);
            case FLOAT -> source == ColumnType.FLOAT;
            case DOUBLE ->
                source == ColumnType.FLOAT
                        || source == ColumnType.DOUBLE
                        || Column.of(0, "", ColumnType.INT).holdsAllOf(column);
            case DATE -> source == ColumnType.DATE;
            case TIMESTAMP ->
                source == ColumnType.DATE || source == ColumnType.DATETIME || source == ColumnType.TIMESTAMP;
        };
    }

    private Column asNumberColumn() {
        return name.startsWith("decimal")
                ? new Column(0, "", ColumnType.DECIMAL, size, scale, "", null)
                : Column.of(0, "", ColumnType.valueOf(name.toUpperCase(Locale.ROOT)));
    }

    /** Converts a source's value to the form that {@link #fit} takes. */
    public static Value valueOf(Column column, @Nullable Object value) {
        Kind kind =
                switch (column.type()) {
                    case BOOLEAN -> Kind.BOOLEAN;
                    case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> Kind.NUMBER;
                    case FLOAT -> Kind.FLOAT;
                    case DOUBLE -> Kind.DOUBLE;
                    case TEXT -> Kind.TEXT;
                    case BINARY -> Kind.BINARY;
                    case DATE -> Kind.DATE;
                    case DATETIME, TIMESTAMP -> Kind.TIMESTAMP;
                };
        return value == null ? Value.NULL : new Value(kind, column.type().print(value));
    }

    /** Whether {@link #fit} can stand in for Hive's cast of this literal, because Hive would either store the same value or corrupt it. */
    public boolean isSureOf(Value literal) {
        String text = literal.text();
        boolean quoted = literal.kind() == Kind.TEXT;
        return switch (literal.kind()) {
            case NULL -> true;
            case BOOLEAN, DATE, TIMESTAMP, BINARY, FLOAT -> literal.kind() == kind;
            case DOUBLE -> kind == Kind.DOUBLE && !rounds(text);
            case NUMBER, TEXT ->
                switch (kind) {
                    case TEXT -> quoted || PLAIN_INTEGER.matcher(text).matches();
                    case NUMBER, FLOAT, DOUBLE ->
                        PLAIN_NUMBER.matcher(text).matches()
                                ? kind == Kind.NUMBER || !(rounds(text) || text.matches("-[0.]+"))
                                : !LOOSE_NUMBER.matcher(text).matches();
                    case DATE, TIMESTAMP ->
                        quoted
                                && (ValueParser.PLAIN_TIME.matcher(text).matches()
                                        || !LOOSE_TIME.matcher(text).matches());
                    case NULL, BOOLEAN, BINARY -> false;
                };
        };
    }

    /**
     * Converts a value to this type exactly. Equal values get the same text.
     *
     * @throws IllegalArgumentException with the reason, and without the value
     */
    public Value fit(Value value) {
        if (value.isNull()) {
            return value;
        }
        if (value.kind() == Kind.BINARY && kind != Kind.BINARY) {
            throw new IllegalArgumentException("is bytes");
        }
        return switch (kind) {
            case NULL -> throw new IllegalArgumentException("is not of that type");
            case BOOLEAN -> ValueParser.bool(value.text());
            case NUMBER ->
                exact(value.kind() == Kind.BOOLEAN ? (value.text().equals("true") ? "1" : "0") : value.text());
            case FLOAT, DOUBLE -> floating(value);
            case TEXT -> text(value.text());
            case BINARY -> bytes(value);
            case DATE -> time(ValueParser.isoDate(value.text()));
            case TIMESTAMP -> time(ValueParser.isoTimestamp(value.text()));
        };
    }

    private Value exact(String text) {
        BigDecimal number = ValueParser.number(text).stripTrailingZeros();
        if (number.scale() > scale) {
            throw new IllegalArgumentException("has too many decimal places");
        }
        boolean fits = name.startsWith("decimal")
                ? number.signum() == 0 || number.precision() - number.scale() <= size - scale
                : number.toBigInteger().bitLength() < size;
        if (!fits) {
            throw new IllegalArgumentException("is out of range");
        }
        return new Value(Kind.NUMBER, number.toPlainString());
    }

    private Value floating(Value value) {
        Value nearest = ValueParser.floating(kind, value.text());
        boolean widens = value.kind() == kind || value.kind() == Kind.FLOAT;
        if (!widens && !ValueParser.isNotFinite(nearest.text()) && rounds(value.text())) {
            throw new IllegalArgumentException("has more digits than that type keeps");
        }
        return nearest;
    }

    /** Whether the nearest FLOAT or DOUBLE differs within the digits that were written. */
    private boolean rounds(String text) {
        double nearest = kind == Kind.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
        if (Double.isInfinite(nearest) || nearest == 0) {
            // The value is zero, or it is out of range and refused for that reason.
            return false;
        }
        BigDecimal written = new BigDecimal(text.strip()).stripTrailingZeros();
        BigDecimal kept = new BigDecimal(nearest).round(new MathContext(written.precision()));
        return kept.compareTo(written) != 0;
    }

    private Value text(String text) {
        // CHAR pads with spaces, so those at the end mean nothing.
        String kept = name.startsWith("char") ? text.replaceFirst(" +\\z", "") : text;
        if (kept.codePointCount(0, kept.length()) > size) {
            throw new IllegalArgumentException("is too long");
        }
        return Value.of(kept);
    }

    private static Value bytes(Value value) {
        return switch (value.kind()) {
            case BINARY -> value;
            case TEXT -> Value.of(value.text().getBytes(UTF_8));
            default -> throw new IllegalArgumentException("is neither bytes nor text");
        };
    }

    private static Value time(Value time) {
        String text = time.text();
        if (!HiveTimes.fits(text)) {
            throw new IllegalArgumentException("is a date or time that does not exist, or that Hive would change");
        }
        return text.contains(".") ? new Value(time.kind(), text.replaceFirst("\\.?0*$", "")) : time;
    }

    void pack(@Nullable Object cell, PackedRows.Fields fields) {
        if (cell instanceof byte[] bytes) {
            fields.bytes(bytes);
        } else if (cell != null && (kind == Kind.TEXT || kind == Kind.NULL)) {
            fields.text(cell instanceof Map<?, ?> map ? mapText(map) : cell.toString());
        } else {
            fields.plain(cell == null ? null : cell.toString());
        }
    }

    static String mapText(Map<?, ?> map) {
        return Joiner.on(',').withKeyValueSeparator(':').join(map);
    }

    /** Returns the expression that reads a packed field. The map of rescued values arrives as text. */
    public String unpack(int field) {
        return switch (kind) {
            case BOOLEAN -> PackedRows.bool(field);
            case BINARY -> PackedRows.bytes(field);
            case NULL -> PackedRows.text(field);
            case TEXT ->
                name.equals("string") ? PackedRows.text(field) : "CAST(" + PackedRows.text(field) + " AS " + name + ")";
            default -> "CAST(" + PackedRows.plain(field) + " AS " + name + ")";
        };
    }

    /** Returns the type as HiveQL spells it. */
    @Override
    public String toString() {
        return name;
    }
}
