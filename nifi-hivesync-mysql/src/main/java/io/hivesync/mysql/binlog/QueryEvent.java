package io.hivesync.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * A statement in the binlog, with the session settings that decide how it is read.
 *
 * @param thread the connection id of the session
 * @param database the session's default one; empty if it had none
 * @param text the statement, in the client's character set
 * @param timeZone the session's; empty if the statement did not use it
 * @param microseconds the fraction of the second at which the statement began; -1 if it did not use that
 * @param explicitTimestamps explicit_defaults_for_timestamp, which MySQL logs only where it matters
 * @param takesEffect false for the start and the rollback of an ALTER that MariaDB logs in two phases
 */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
public record QueryEvent(
        long thread,
        String database,
        byte[] text,
        long sqlMode,
        Collations collations,
        String timeZone,
        int microseconds,
        boolean explicitTimestamps,
        boolean takesEffect) {
    private static final int EXECUTE_LOAD_QUERY = 18;
    private static final int LOAD_FIELDS_LENGTH = 13;
    private static final int COMPRESSED_QUERY = 165;
    private static final int MARIADB_EXPLICIT_TIMESTAMPS = 1 << 24;
    private static final int ALTER_STARTS_OR_ROLLS_BACK = 2 | 8;
    private static final int TOO_MANY_DATABASES = 254;

    /** The ids of the session's collations. */
    public record Collations(int client, int connection, int server) {}

    public static QueryEvent of(Event event) {
        ByteBuffer body = event.body();
        long thread = Integer.toUnsignedLong(body.getInt());
        Bytes.skip(body, Integer.BYTES);
        int databaseLength = Bytes.u8(body);
        Bytes.skip(body, Short.BYTES);
        int statusLength = Bytes.u16(body);
        Bytes.skip(body, event.type() == EXECUTE_LOAD_QUERY ? LOAD_FIELDS_LENGTH : 0);
        ByteBuffer status = Bytes.wrap(Bytes.take(body, statusLength), 0, statusLength);
        String database = Bytes.utf8(body, databaseLength);
        Bytes.skip(body, 1);
        ByteBuffer statement = event.type() == COMPRESSED_QUERY ? Bytes.inflate(body) : body;
        return withStatus(thread, database, Bytes.take(statement, statement.remaining()), status);
    }

    // The codes are those of the servers' Q_ constants. New kinds are written last, so an unknown one ends the reading.
    private static QueryEvent withStatus(long thread, String database, byte[] text, ByteBuffer status) {
        int flags = 0;
        long sqlMode = 0;
        Collations collations = new Collations(0, 0, 0);
        String timeZone = "";
        int microseconds = -1;
        Boolean explicitTimestamps = null;
        boolean takesEffect = true;
        while (status.hasRemaining()) {
            switch (Bytes.u8(status)) {
                case 0 -> flags = status.getInt();
                case 1 -> sqlMode = status.getLong();
                case 3, 10 -> Bytes.skip(status, Integer.BYTES);
                case 4 -> collations = new Collations(Bytes.u16(status), Bytes.u16(status), Bytes.u16(status));
                case 5 -> timeZone = Bytes.utf8(status, Bytes.u8(status));
                case 6 -> Bytes.skip(status, Bytes.u8(status));
                case 7, 8, 18 -> Bytes.skip(status, Short.BYTES);
                case 9, 17, 129 -> Bytes.skip(status, Long.BYTES);
                case 11 -> {
                    Bytes.skip(status, Bytes.u8(status));
                    Bytes.skip(status, Bytes.u8(status));
                }
                case 12 -> skipDatabaseNames(status);
                case 13, 128 -> microseconds = (int) Bytes.littleEndian(status, 3);
                case 16 -> explicitTimestamps = status.get() != 0;
                case 19, 20 -> Bytes.skip(status, 1);
                // This lists MariaDB's default collation of each character set, as pairs of ids. It comes before the
                // session's own.
                case 131 -> Bytes.skip(status, Bytes.u8(status) * 2 * Short.BYTES);
                case 130 -> {
                    takesEffect = (status.get() & ALTER_STARTS_OR_ROLLS_BACK) == 0;
                    status.position(status.limit());
                }
                default -> status.position(status.limit());
            }
        }
        boolean explicit = explicitTimestamps == null ? (flags & MARIADB_EXPLICIT_TIMESTAMPS) != 0 : explicitTimestamps;
        return new QueryEvent(
                thread, database, text, sqlMode, collations, timeZone, microseconds, explicit, takesEffect);
    }

    private static void skipDatabaseNames(ByteBuffer status) {
        int count = Bytes.u8(status);
        for (int left = count == TOO_MANY_DATABASES ? 0 : count; left > 0; ) {
            left -= status.get() == 0 ? 1 : 0;
        }
    }

    /** Returns the text as UTF-8, which is right for statements that the server writes itself, such as COMMIT. */
    public String serverText() {
        return new String(text, UTF_8);
    }
}
