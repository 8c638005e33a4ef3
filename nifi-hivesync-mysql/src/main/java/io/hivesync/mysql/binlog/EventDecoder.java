package io.hivesync.mysql.binlog;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Turns a binlog connection's packets into events, and keeps count of the position. */
final class EventDecoder implements AutoCloseable {
    /** An event states only these bits of its offset, and a dump command takes no more. */
    static final long LOW_BITS = 0xffff_ffffL;

    private static final int CHECKSUM_LENGTH = 4;
    private static final int HEARTBEAT_V2 = 41;
    private static final int HEARTBEAT_OFFSET_FIELD = 2;

    /** Each packet is a status byte and one event. */
    interface Packets {
        byte[] next() throws SQLException;
    }

    private final Packets packets;
    private final String server;
    private final long largestRow;
    private Landmarks landmarks = Landmarks.NONE;
    private boolean checksums;
    private String file;
    private long offset;
    private @Nullable CompressedTransaction payload;
    private long payloadEnd;

    EventDecoder(Packets packets, String server, FilePosition start, boolean checksums, long largestRow) {
        this.largestRow = largestRow;
        this.packets = packets;
        this.server = server;
        this.checksums = checksums;
        this.file = start.file();
        this.offset = start.offset();
    }

    /** Returns the position after the last event. It passes a compressed transaction only with its last event. */
    FilePosition position() {
        return new FilePosition(file, offset);
    }

    /** Returns the name and starting time of the file that was opened last. */
    Landmarks landmarks() {
        return landmarks;
    }

    /** Gives the events inside a compressed transaction as if they stood in the binlog themselves. */
    Event next() throws SQLException {
        try {
            Event event = payload == null ? nextOuter() : nextInner(payload);
            if (event.kind() == EventKind.UNKNOWN || event.kind() == EventKind.COMPRESSED_TRANSACTION) {
                throw new CaptureException("The binlog of " + server + " holds an event of unknown type " + event.type()
                        + " near " + position() + ". It may hold changes, so capture cannot pass over it. Upgrade"
                        + " HiveSync, or turn off the server's feature that writes it. " + CaptureException.COPY_AGAIN);
            }
            return event;
        } catch (IOException | IllegalArgumentException | ArithmeticException e) {
            throw damaged("cannot be read: " + Redaction.describe(e));
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw damaged("is cut short");
        }
    }

    /** Moves past the next event without decoding it. */
    void pass() throws SQLException {
        advance(frame(packets.next()));
    }

    private Event nextOuter() throws SQLException, IOException {
        Event event = frame(packets.next());
        if (event.kind() != EventKind.COMPRESSED_TRANSACTION) {
            advance(event);
            return event;
        }
        payloadEnd = endOf(event);
        payload = new CompressedTransaction(event, largestRow);
        return nextInner(payload);
    }

    private Event nextInner(CompressedTransaction open) throws IOException {
        Event event = open.next();
        if (!open.hasNext()) {
            close();
            offset = payloadEnd;
        }
        return event;
    }

    private void advance(Event event) {
        if (event.kind() == EventKind.ROTATE) {
            ByteBuffer body = event.body();
            offset = body.getLong();
            file = Bytes.utf8(body, body.remaining());
        } else {
            offset = endOf(event);
        }
    }

    private long endOf(Event event) {
        if (event.type() == HEARTBEAT_V2) {
            return Bytes.packedLong(Bytes.numberedField(event.body(), HEARTBEAT_OFFSET_FIELD));
        }
        if (event.nextOffset() != 0) {
            // Offsets wrap at 4 GiB, so go by the distance.
            return offset + ((event.nextOffset() - offset) & LOW_BITS);
        }
        return switch (event.kind()) {
            // The server makes these up, or sends them out of turn.
            case FORMAT, HEARTBEAT, PREVIOUS_GTIDS, GTID_LIST, FILLER -> offset;
            // Newer MariaDB versions state no offsets inside a transaction, which may be longer than 4 GiB.
            default -> offset + event.statedLength();
        };
    }

    private Event frame(byte[] packet) {
        Event whole = new Event(packet, 1, packet.length);
        if (whole.kind() == EventKind.FORMAT) {
            checksums = packet[packet.length - CHECKSUM_LENGTH - 1] != 0;
            landmarks = new Landmarks(file, whole.epochMillis() / 1000, "");
            return whole;
        }
        if (whole.exceeds(largestRow) && whole.length() > Event.HEADER_LENGTH + RowsEvent.HEAD_LENGTH) {
            return whole.head(RowsEvent.HEAD_LENGTH);
        }
        if (!checksums) {
            return whole;
        }
        int end = packet.length - CHECKSUM_LENGTH;
        CRC32 crc = new CRC32();
        crc.update(packet, 1, end - 1);
        if ((int) crc.getValue() != Bytes.wrap(packet, end, CHECKSUM_LENGTH).getInt()) {
            throw damaged("fails its checksum");
        }
        return new Event(packet, 1, end);
    }

    private CaptureException damaged(String how) {
        return new CaptureException("The event after " + position() + " on " + server + " " + how
                + ". If this repeats, the binlog is damaged. " + CaptureException.COPY_AGAIN);
    }

    @Override
    public void close() {
        if (payload != null) {
            payload.close();
            payload = null;
        }
    }
}
