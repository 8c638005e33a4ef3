package io.hivesync.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.FilePosition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/**
 * Turns a JDBC connection into a binlog stream. Going through the driver gives the binlog the same login and TLS as
 * every query, and needs no second protocol library.
 */
final class DumpCommand implements ClientMessage, Completion {
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final int COM_BINLOG_DUMP_GTID = 0x1e;
    private static final short THROUGH_GTID = 4;
    // Servers before 8.0.28 ignore this flag.
    private static final short WHOLE_OFFSETS_IN_HEARTBEATS = 2;
    static final int FIRST_OFFSET = 4;

    private final byte[] payload;
    private @Nullable Reader packets;

    private DumpCommand(ByteBuffer payload) {
        this.payload = Bytes.take(payload.rewind(), payload.capacity());
    }

    static DumpCommand from(FilePosition position, long serverId) {
        byte[] file = position.file().getBytes(UTF_8);
        return new DumpCommand(command(COM_BINLOG_DUMP, 10 + file.length)
                .putInt((int) position.offset())
                .putShort((short) 0)
                .putInt((int) serverId)
                .put(file));
    }

    static DumpCommand after(MySqlGtids gtids, long serverId) {
        byte[] set = gtids.encode();
        return new DumpCommand(command(COM_BINLOG_DUMP_GTID, 22 + set.length)
                .putShort((short) (THROUGH_GTID | WHOLE_OFFSETS_IN_HEARTBEATS))
                .putInt((int) serverId)
                .putInt(0)
                .putLong(FIRST_OFFSET)
                .putInt(set.length)
                .put(set));
    }

    private static ByteBuffer command(int code, int length) {
        return ByteBuffer.allocate(1 + length).order(ByteOrder.LITTLE_ENDIAN).put((byte) code);
    }

    /** Sends the command and returns the connection's packets, which from then on are events. */
    Reader send(org.mariadb.jdbc.Connection connection) throws SQLException {
        connection.getClient().execute(this, false);
        return requireNonNull(packets);
    }

    @Override
    public int encode(Writer writer, Context context) throws IOException {
        writer.initPacket();
        writer.writeBytes(payload);
        writer.flush();
        return 1;
    }

    @Override
    public Completion readPacket(
            org.mariadb.jdbc.Statement statement,
            int fetchSize,
            long maxRows,
            int concurrency,
            int resultSetType,
            boolean closeOnCompletion,
            Reader reader,
            Writer writer,
            Context context,
            ExceptionFactory exceptions,
            ClosableLock lock,
            boolean trace,
            ClientMessage message,
            Consumer<String> redirect) {
        packets = reader;
        return this;
    }
}
