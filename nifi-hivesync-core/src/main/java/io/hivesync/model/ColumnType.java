package io.hivesync.model;

import java.util.Base64;

/**
 * The kinds of value. A value is the Java object that {@link #parse} gives.
 *
 * <p>Decimals, dates and times are held as MySQL's text, because that is the only form that also holds
 * a zero date or 65 digits, and that no record reader rounds or moves to another zone.
 */
public enum ColumnType {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT,
    BINARY,
    DATE,
    DATETIME,
    /** An instant, written in UTC. */
    TIMESTAMP;

    /** Returns a value as text, with bytes in Base64. */
    public String print(Object value) {
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    /** Reads what {@link #print} gives for this type, or for a narrower one. */
    public Object parse(String text) {
        return switch (this) {
            case BOOLEAN -> Boolean.valueOf(text);
            case TINYINT, SMALLINT, INT -> Integer.valueOf(text);
            case BIGINT -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case BINARY -> Base64.getDecoder().decode(text);
            case DECIMAL, TEXT, DATE, DATETIME, TIMESTAMP -> text;
        };
    }
}
