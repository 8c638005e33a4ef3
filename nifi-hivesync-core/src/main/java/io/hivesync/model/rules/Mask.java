package io.hivesync.model.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.RowKey;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What takes the place of a column's values. The result is text, and NULL stays NULL.
 *
 * @param kept how many characters stay at the end
 */
public record Mask(Kind kind, int kept) {
    public static final Mask HASH = new Mask(Kind.HASH, 0);
    public static final Mask REDACT = new Mask(Kind.REDACT, 0);

    /** This stands for the hidden characters, however many they are. */
    public static final String HIDDEN = "****";

    /** The names of these are stored. */
    public enum Kind {
        HASH,
        REDACT,
        LAST
    }

    public static Mask last(int kept) {
        return new Mask(Kind.LAST, kept);
    }

    /** Returns whether different values stay different. */
    public boolean tellsApart() {
        return kind == Kind.HASH;
    }

    public String apply(ColumnType type, Object value, MaskKey key) {
        return switch (kind) {
            case HASH ->
                key.hash(
                        value instanceof byte[] bytes
                                ? bytes
                                : textOf(type, value).getBytes(UTF_8));
            case REDACT -> HIDDEN;
            case LAST -> HIDDEN + endOf(textOf(type, value));
        };
    }

    // A value that is no longer than the part to keep would not be hidden at all.
    private String endOf(String text) {
        return text.codePointCount(0, text.length()) <= kept
                ? ""
                : text.substring(text.offsetByCodePoints(text.length(), -kept));
    }

    /** The text stays the same when the column is widened, and does not depend on how a JDK prints a fraction. */
    private static String textOf(ColumnType type, Object value) {
        return switch (type) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case TINYINT, SMALLINT, INT, BIGINT, TEXT, DATE -> value.toString();
            case DECIMAL, DATETIME, TIMESTAMP -> RowKey.withoutEndZeros((String) value);
            case FLOAT, DOUBLE ->
                new BigDecimal(((Number) value).doubleValue())
                        .stripTrailingZeros()
                        .toPlainString();
            case BINARY -> HexFormat.of().formatHex((byte[]) value);
        };
    }

    /** Returns the column that holds the masked values of this one. */
    public Column of(Column source, @Nullable String initial) {
        return new Column(source.id(), source.name(), ColumnType.TEXT, 0, 0, source.comment(), initial);
    }

    @Override
    public String toString() {
        return kind == Kind.LAST ? "last(" + kept + ")" : kind.name().toLowerCase(Locale.ROOT);
    }
}
