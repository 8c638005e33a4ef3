package io.hivesync.mysql.binlog;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;

/** A connection that reads the binlog event by event. An idle server sends heartbeats, so a read always returns. */
public final class EventStream implements AutoCloseable {
    private static final Duration HEARTBEAT = Duration.ofMillis(100);
    private static final int CANNOT_READ_BINLOG = 1236;
    private static final int SAME_SERVER_ID = 4052;
    private static final int FULL_FRAME = 0xff_ffff;

    private final SourceServer server;
    private final Connection connection;
    private final Reader frames;
    private final long largestRow;
    private final EventDecoder decoder;
    private @Nullable LongFile longFile;

    private EventStream(SourceServer server, FilePosition start, @Nullable Gtids after, long serverId)
            throws SQLException {
        org.mariadb.jdbc.Connection binlog = server.connector().forBinlog();
        this.server = server;
        this.connection = binlog;
        String sql = "SELECT @@global.binlog_checksum, @@global." + server.idVariable();
        List<String> settings = Sql.one(binlog, sql, row -> List.of(row.getString(1), row.getString(2)));
        server.requireSame(settings.get(1));
        boolean checksums = !settings.get(0).equals("NONE");
        for (String role : List.of("master", "source")) {
            String checksum = role + "_binlog_checksum = '" + (checksums ? "CRC32" : "NONE") + "'";
            String heartbeat = role + "_heartbeat_period = " + HEARTBEAT.toNanos();
            Sql.execute(binlog, "SET @" + checksum + ", @" + heartbeat + ", @mariadb_slave_capability = 4");
        }
        if (after instanceof MariaDbGtids) {
            // Without strict mode, the server would silently continue after a GTID that its binlog does not hold.
            Sql.execute(binlog, "SET @slave_gtid_strict_mode = 1, @slave_connect_state = '" + after.text() + "'");
        }
        DumpCommand dump = after instanceof MySqlGtids gtids
                ? DumpCommand.after(gtids, serverId)
                : DumpCommand.from(after == null ? start : new FilePosition("", DumpCommand.FIRST_OFFSET), serverId);
        this.largestRow = server.settings().largestRow();
        this.frames = dump.send(binlog);
        frames.setMaxAllowedPacket(FULL_FRAME);
        this.decoder = new EventDecoder(this::readPacket, server.toString(), start, checksums, largestRow);
    }

    private static EventStream open(SourceServer server, FilePosition start, @Nullable Gtids after, long serverId)
            throws SQLException {
        // No server can be asked for an offset past 4 GiB, so such a file is read from its top.
        boolean fromTop = after == null && start.offset() > EventDecoder.LOW_BITS;
        EventStream stream = new EventStream(
                server, fromTop ? new FilePosition(start.file(), DumpCommand.FIRST_OFFSET) : start, after, serverId);
        try {
            // The first event names the file in which the server begins, and the second describes it.
            stream.decoder.pass();
            stream.decoder.pass();
            while (fromTop && !stream.position().hasReached(start)) {
                stream.decoder.pass();
            }
            return stream;
        } catch (SQLException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    /**
     * Opens a stream after the GTIDs if there are any, and otherwise at the file position. To resume by GTID, the
     * server starts at the top of a file and skips what was read.
     */
    static EventStream resume(SourceServer server, FilePosition start, @Nullable Gtids after, long serverId)
            throws SQLException {
        if (after == null || after.text().isEmpty()) {
            return open(server, start, null, serverId);
        }
        LongFile longFile = after instanceof MariaDbGtids read ? LongFile.holding(server, read) : null;
        if (longFile == null) {
            return open(server, start, after, serverId);
        }
        EventStream stream = open(server, longFile.top(), null, serverId);
        stream.longFile = longFile;
        return stream;
    }

    /** Opens a stream at a file position, under a random server id, so that the flow's own stream stays open. */
    public static EventStream peek(SourceServer server, FilePosition start) throws SQLException {
        return open(server, start, null, randomServerId());
    }

    static long randomServerId() {
        return ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31);
    }

    /** Returns the position after the last event. It passes a compressed transaction only with its last event. */
    public FilePosition position() {
        return decoder.position();
    }

    Landmarks landmarks() {
        return decoder.landmarks();
    }

    /** Returns the next event, unpacking compressed transactions. It throws for an event of unknown type. */
    public Event next() throws SQLException {
        Event event = decoder.next();
        while (longFile != null && longFile.wasRead(event)) {
            event = decoder.next();
        }
        return event;
    }

    /** Returns a status byte followed by an event or an error. Too large a row is cut to its first frame. */
    private byte[] joinFrames() throws IOException {
        ReadableByteBuf frame = frames.readReusablePacket(false);
        int length = frame.readableBytes();
        if (length < FULL_FRAME) {
            return Arrays.copyOf(frame.buf(), length);
        }
        Event first = new Event(frame.buf(), 1, length);
        byte[] packet = Arrays.copyOf(
                frame.buf(), first.exceeds(largestRow) ? length : Math.toIntExact(1 + first.statedLength()));
        for (int filled = length; length == FULL_FRAME; filled += length) {
            frame = frames.readReusablePacket(false);
            length = frame.readableBytes();
            if (!first.exceeds(largestRow)) {
                System.arraycopy(frame.buf(), 0, packet, filled, length);
            }
        }
        return packet;
    }

    private byte[] readPacket() throws SQLException {
        byte[] packet;
        try {
            packet = joinFrames();
        } catch (IOException e) {
            throw new SQLException("The binlog connection to " + server + " broke: " + e.getMessage(), "08S01", e);
        }
        if (packet[0] == 0) {
            return packet;
        }
        if (packet[0] != (byte) 0xff) {
            throw new SQLException(server + " ended the binlog stream", "08S01");
        }
        ByteBuffer error = Bytes.wrap(packet, 1, packet.length - 1);
        int code = Bytes.u16(error);
        String state = Bytes.utf8(error, 6).substring(1);
        String message = Bytes.utf8(error, error.remaining());
        // MySQL has no error number of its own for a server id that is in use.
        if (code == SAME_SERVER_ID || message.contains("same server_uuid/server_id")) {
            throw new CaptureException("Another reader of " + server + " has the same Server ID. Clear that property,"
                    + " or give each a number of its own.");
        }
        if (code == CANNOT_READ_BINLOG) {
            throw new LostPosition("Cannot read the binlog of " + server + " from " + position() + ": " + message
                    + ". It now begins with " + server.binlogFiles().get(0) + ".");
        }
        throw new SQLException(message, state, code);
    }

    @Override
    public void close() {
        try {
            // This must come first, or the driver would read on for as long as the server has events to send.
            frames.close();
        } catch (IOException e) {
            // The connection is cut next in any case.
        }
        decoder.close();
        server.connector().cut(connection);
    }
}
