package io.hivesync.mysql.schema;

/** A column's DEFAULT. The text of BYTES is hex, and that of BITS is binary digits. */
public record Literal(Kind kind, String text) {
    public enum Kind {
        ABSENT,
        NULL,
        NUMBER,
        STRING,
        BYTES,
        BITS,
        NOW,
        /**
         * The default is a string in parentheses. The server checks it only as it fills each row, and may then change
         * it with a mere warning.
         */
        LATE_STRING,
        /** Only the server can work it out. */
        EXPRESSION
    }

    public static Literal of(Kind kind) {
        return new Literal(kind, "");
    }
}
