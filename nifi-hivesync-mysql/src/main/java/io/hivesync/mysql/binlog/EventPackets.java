package io.hivesync.mysql.binlog;

import java.io.IOException;
import java.util.Arrays;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;

/** Joins the frames of each packet of a binlog connection, and skips rows that are too large to be held. */
final class EventPackets {
    private static final int FULL_FRAME = 0xff_ffff;

    private final Reader frames;
    private final long largestRow;

    EventPackets(Reader frames, long largestRow) {
        this.frames = frames;
        frames.setMaxAllowedPacket(FULL_FRAME);
        this.largestRow = largestRow;
    }

    /**
     * Returns a status byte followed by an event or an error. An event with too large a row is cut to its first frame.
     */
    byte[] next() throws IOException {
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

    void close() throws IOException {
        frames.close();
    }
}
