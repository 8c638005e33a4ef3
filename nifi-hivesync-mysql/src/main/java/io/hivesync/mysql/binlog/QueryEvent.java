package io.hivesync.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A statement in the binlog, with the session settings that decide how it is read. */
public final class QueryEvent {
    private static final int EXECUTE_LOAD_QUERY = 18;
    private static final int LOAD_FIELDS_LENGTH = 13;
    private static final int COMPRESSED_QUERY = 165;
    private static final int MARIADB_EXPLICIT_TIMESTAMPS = 1 << 24;
    private static final int ALTER_STARTS_OR_ROLLS_BACK = 2 | 8;
    private static final int TOO_MANY_DATABASES = 254;

    private final long thread;
    private final String database;
    private final byte[] text;
    private long sqlMode;
    private int clientCollation;
    private int connectionCollation;
    private int serverCollation;
    private String timeZone = "";
    private int microseconds = -1;
    private int flags;
    private @Nullable Boolean explicitTimestamps;
    private boolean takesEffect = true;

    public QueryEvent(Event event) {
        ByteBuffer body = event.body();
        thread = Integer.toUnsignedLong(body.getInt());
        Bytes.skip(body, Integer.BYTES);
        int databaseLength = Bytes.u8(body);
        Bytes.skip(body, Short.BYTES);
        int statusLength = Bytes.u16(body);
        Bytes.skip(body, event.type() == EXECUTE_LOAD_QUERY ? LOAD_FIELDS_LENGTH : 0);
        readStatus(Bytes.wrap(Bytes.take(body, statusLength), 0, statusLength));
        database = Bytes.utf8(body, databaseLength);
        Bytes.skip(body, 1);
        ByteBuffer statement = event.type() == COMPRESSED_QUERY ? Bytes.inflate(body) : body;
        text = Bytes.take(statement, statement.remaining());
    }

    // The codes are those of the servers' Q_ constants. New kinds are written last, so an unknown one ends the reading.
    private void readStatus(ByteBuffer status) {
        while (status.hasRemaining()) {
            switch (Bytes.u8(status)) {
                case 0 -> flags = status.getInt();
                case 1 -> sqlMode = status.getLong();
                case 3, 10 -> Bytes.skip(status, Integer.BYTES);
                case 4 -> {
                    clientCollation = Bytes.u16(status);
                    connectionCollation = Bytes.u16(status);
                    serverCollation = Bytes.u16(status);
                }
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
                    return;
                }
                default -> {
                    return;
                }
            }
        }
    }

    private static void skipDatabaseNames(ByteBuffer status) {
        int count = Bytes.u8(status);
        for (int left = count == TOO_MANY_DATABASES ? 0 : count; left > 0; ) {
            left -= status.get() == 0 ? 1 : 0;
        }
    }

    /** Returns the connection id of the session. */
    public long thread() {
        return thread;
    }

    /** Returns the session's default database, or the empty string if it had none. */
    public String database() {
        return database;
    }

    /** Returns the statement in the client's character set. */
    public byte[] text() {
        return text;
    }

    /**
     * Returns the statement as UTF-8, which is right for those that the server writes itself, such as COMMIT and
     * SAVEPOINT.
     */
    public String serverText() {
        return new String(text, UTF_8);
    }

    public long sqlMode() {
        return sqlMode;
    }

    public int clientCollation() {
        return clientCollation;
    }

    public int connectionCollation() {
        return connectionCollation;
    }

    public int serverCollation() {
        return serverCollation;
    }

    /** Returns the session's time zone, or the empty string if the statement did not use it. */
    public String timeZone() {
        return timeZone;
    }

    /** Returns the fraction of the second at which the statement began, if the statement used it. */
    public OptionalInt microseconds() {
        return microseconds < 0 ? OptionalInt.empty() : OptionalInt.of(microseconds);
    }

    /** Returns the session's explicit_defaults_for_timestamp. MySQL logs it only where it matters. */
    public boolean hasExplicitTimestamps() {
        return explicitTimestamps == null ? (flags & MARIADB_EXPLICIT_TIMESTAMPS) != 0 : explicitTimestamps;
    }

    /** Returns false for the start and the rollback of an ALTER that MariaDB logs in two phases. */
    public boolean takesEffect() {
        return takesEffect;
    }
}
