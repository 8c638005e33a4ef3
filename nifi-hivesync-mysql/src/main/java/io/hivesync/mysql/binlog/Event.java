package io.hivesync.mysql.binlog;

import io.hivesync.mysql.Spool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** One binlog event, with its header and its undecoded body. */
public final class Event {
    static final int HEADER_LENGTH = 19;
    private static final int FLAGS_OFFSET = 17;
    private static final int THREAD_SPECIFIC = 0x04;
    private static final int IGNORABLE = 0x80;

    private final byte[] bytes;
    private final int start;
    private final int end;

    Event(byte[] bytes, int start, int end) {
        if (end - start < HEADER_LENGTH) {
            throw new IllegalArgumentException("an event is shorter than its header");
        }
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    public long epochMillis() {
        return unsignedInt(0) * 1000;
    }

    int type() {
        return Byte.toUnsignedInt(bytes[start + 4]);
    }

    public EventKind kind() {
        EventKind kind = EventKind.of(type());
        // A server can flag an event of its own as safe to skip, as Aurora does with types 100 and 101.
        return kind == EventKind.UNKNOWN && (bytes[start + FLAGS_OFFSET] & IGNORABLE) != 0 ? EventKind.FILLER : kind;
    }

    long serverId() {
        return unsignedInt(5);
    }

    /** Returns the event's length in the binlog, including any checksum. */
    long statedLength() {
        return unsignedInt(9);
    }

    /** Returns the low 32 bits of the offset after this event, or 0 if the server does not say. */
    long nextOffset() {
        return unsignedInt(13);
    }

    /**
     * Tells whether the statement may name a temporary table, as its target or only as its source. Servers also mark a
     * plain DROP TABLE, and any statement that calls CONNECTION_ID().
     */
    public boolean usesTemporaryTables() {
        return (bytes[start + FLAGS_OFFSET] & THREAD_SPECIFIC) != 0;
    }

    /** Tells whether it holds a row beyond the limit. An update holds its row twice. */
    boolean exceeds(long largestRow) {
        return exceeds(statedLength(), largestRow);
    }

    boolean exceeds(long length, long largestRow) {
        return switch (kind()) {
            case INSERT_ROWS, DELETE_ROWS -> length > largestRow;
            case UPDATE_ROWS, FILLER -> length > 2 * largestRow;
            default -> false;
        };
    }

    int length() {
        return end - start;
    }

    ByteBuffer body() {
        return Bytes.wrap(bytes, start + HEADER_LENGTH, length() - HEADER_LENGTH);
    }

    /** Returns a copy that is cut short, for when only the first fields matter. */
    Event head(int bodyLength) {
        int length = Math.min(length(), HEADER_LENGTH + bodyLength);
        return new Event(Arrays.copyOfRange(bytes, start, start + length), 0, length);
    }

    void writeTo(Spool spool) throws IOException {
        spool.write(bytes, start, length());
    }

    private long unsignedInt(int offset) {
        return Integer.toUnsignedLong(
                Bytes.wrap(bytes, start + offset, Integer.BYTES).getInt());
    }
}
