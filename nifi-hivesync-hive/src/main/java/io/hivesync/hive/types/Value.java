package io.hivesync.hive.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveTimes;
import io.hivesync.store.StoreException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A value as text that loses nothing: bytes in Base64, and times as {@code yyyy-MM-dd HH:mm:ss.fraction}. */
public record Value(Kind kind, String text) {
    public static final Value NULL = new Value(Kind.NULL, "");

    private static final int LONGEST_DECIMAL = 38;

    public enum Kind {
        NULL,
        BOOLEAN,
        /** An integer or a decimal. */
        NUMBER,
        FLOAT,
        DOUBLE,
        TEXT,
        BINARY,
        DATE,
        TIMESTAMP
    }

    public static Value of(String text) {
        return new Value(Kind.TEXT, text);
    }

    public static Value of(byte[] bytes) {
        return new Value(Kind.BINARY, Base64.getEncoder().encodeToString(bytes));
    }

    public boolean isNull() {
        return kind == Kind.NULL;
    }

    /** Returns the value as a cell of a {@link FittedRow}. */
    public @Nullable String cell() {
        return isNull() ? null : text;
    }

    /** Returns a HiveQL expression for exactly this value. */
    public String expression() throws StoreException {
        return switch (kind) {
            case NULL -> "NULL";
            case BOOLEAN -> text;
            case NUMBER -> number();
            case FLOAT, DOUBLE -> "CAST(" + HiveQl.literal(text) + " AS " + kind + ")";
            case TEXT -> text.indexOf(0) < 0 ? HiveQl.literal(text) : textWithNul();
            case BINARY ->
                "unhex('" + HexFormat.of().formatHex(Base64.getDecoder().decode(text)) + "')";
            case DATE, TIMESTAMP -> {
                if (!HiveTimes.fits(text)) {
                    throw StoreException.permanent("is a date or time that Hive cannot hold. Bind it as text.");
                }
                yield kind + " " + HiveQl.literal(text);
            }
        };
    }

    private String number() throws StoreException {
        BigDecimal number = new BigDecimal(text);
        if (Math.max(number.precision(), number.scale()) > LONGEST_DECIMAL) {
            throw StoreException.permanent("has more digits than Hive's DECIMAL. Bind it as text.");
        }
        return number.scale() == 0 && number.toBigInteger().abs().bitLength() < Long.SIZE ? text : text + "BD";
    }

    // Hive's planner rewrites a constant's NUL and the digits after it as one octal escape. rand() keeps it off.
    private String textWithNul() {
        String encoded = Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
        return "decode(unbase64(IF(rand() < 2, '" + encoded + "', NULL)), 'UTF-8')";
    }
}
