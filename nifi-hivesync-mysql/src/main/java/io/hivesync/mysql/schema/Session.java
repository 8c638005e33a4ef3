package io.hivesync.mysql.schema;

/**
 * The settings that decided how the server read a statement.
 *
 * @param database the default one; empty where there was none
 * @param explicitTimestamps explicit_defaults_for_timestamp
 * @param exactText whether strings beyond ASCII reached the server's parser as they read here
 */
public record Session(boolean mariaDb, long sqlMode, String database, boolean explicitTimestamps, boolean exactText) {
    /** This session suits text that the server itself has written. */
    public static final Session PLAIN = new Session(false, 0, "", true, true);

    public enum Mode {
        REAL_AS_FLOAT(0),
        ANSI_QUOTES(2),
        ORACLE(9),
        MSSQL(10),
        MAXDB(12),
        NO_BACKSLASH_ESCAPES(20),
        STRICT_TRANS_TABLES(21),
        STRICT_ALL_TABLES(22),
        NO_ZERO_IN_DATE(23),
        NO_ZERO_DATE(24),
        ALLOW_INVALID_DATES(25),
        PAD_CHAR_TO_FULL_LENGTH(31),
        /** On MySQL, this bit is another mode. */
        EMPTY_STRING_IS_NULL(32);

        private final int bit;

        Mode(int bit) {
            this.bit = bit;
        }
    }

    public boolean has(Mode mode) {
        return (sqlMode >> mode.bit & 1) != 0;
    }

    /** Tells whether an ALTER fails rather than change a value that does not fit. */
    boolean isStrict() {
        return has(Mode.STRICT_TRANS_TABLES) || has(Mode.STRICT_ALL_TABLES);
    }
}
