package io.hivesync.mysql.binlog;

import com.github.luben.zstd.ZstdOutputStream;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;

/** Made-up events, without checksums. */
final class Events {
    static final int QUERY = 2;
    static final int XID = 16;
    static final int ROWS = 30;

    private Events() {}

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static byte[] event(int type, long nextOffset, byte[] body) {
        int length = Event.HEADER_LENGTH + body.length;
        return ByteBuffer.allocate(length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0)
                .put((byte) type)
                .putInt(1)
                .putInt(length)
                .putInt((int) nextOffset)
                .putShort((short) 0)
                .put(body)
                .array();
    }

    static byte[] compressed(int level, long nextOffset, List<byte[]> events) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.write(hex("02 01 00  09 02 abcd  00"));
        try (OutputStream zstd = new ZstdOutputStream(body, level)) {
            for (byte[] event : events) {
                zstd.write(event);
                // Keeps the frame from stating its size, as in the server's stream.
                zstd.flush();
            }
        }
        return event(40, nextOffset, body.toByteArray());
    }

    static EventDecoder decoder(long offset, byte[]... events) {
        Iterator<byte[]> rest = List.of(events).iterator();
        EventDecoder.Packets packets = () -> {
            if (!rest.hasNext()) {
                throw new SQLException("no more events");
            }
            byte[] event = rest.next();
            return ByteBuffer.allocate(1 + event.length).put(1, event).array();
        };
        return new EventDecoder(
                packets, "db:3306", new FilePosition("bin.000001", offset), false, SourceSettings.USUAL_LARGEST_ROW);
    }
}
