package io.hivesync.mysql.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.hivesync.mysql.CaptureException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Unpacks the events of a transaction that MySQL compressed, one at a time. They have no checksums or offsets. */
final class CompressedTransaction implements AutoCloseable {
    private static final int COMPRESSION_FIELD = 2;
    private static final long ZSTD = 0;
    private static final long NONE = 255;

    private final InputStream events;
    private final long largestRow;

    CompressedTransaction(Event event, long largestRow) throws IOException {
        this.largestRow = largestRow;
        ByteBuffer body = event.body();
        long compression = Bytes.packedLong(Bytes.numberedField(body, COMPRESSION_FIELD));
        InputStream stored =
                new ByteArrayInputStream(body.array(), body.arrayOffset() + body.position(), body.remaining());
        if (compression != ZSTD && compression != NONE) {
            throw new IOException("it is compressed by the unknown method " + compression);
        }
        events = compression == ZSTD ? unpacking(stored) : stored;
    }

    // This uses the native library, since levels above 19 have a larger window than the pure-Java decoder can read.
    private static InputStream unpacking(InputStream stored) throws IOException {
        try {
            return new BufferedInputStream(new ZstdInputStreamNoFinalizer(stored));
        } catch (LinkageError e) {
            throw new CaptureException("Cannot load the zstd library, which a compressed transaction needs: " + e
                    + ". Add -DZstdTempFolder=<a folder that allows executables> to NiFi's bootstrap.conf.");
        }
    }

    boolean hasNext() throws IOException {
        return peek(1).length > 0;
    }

    Event next() throws IOException {
        byte[] header = peek(Event.HEADER_LENGTH);
        Event head = new Event(header, 0, header.length);
        if (head.exceeds(largestRow)) {
            byte[] start = peek(Event.HEADER_LENGTH + RowsEvent.HEAD_LENGTH);
            events.skipNBytes(head.statedLength());
            return new Event(start, 0, start.length);
        }
        int length = Math.toIntExact(head.statedLength());
        // This allocates only what is really there, so a damaged length cannot fill the heap.
        byte[] bytes = events.readNBytes(length);
        if (bytes.length < length) {
            throw new IOException("it ends inside an event");
        }
        return new Event(bytes, 0, length);
    }

    private byte[] peek(int length) throws IOException {
        events.mark(length);
        byte[] bytes = events.readNBytes(length);
        events.reset();
        return bytes;
    }

    @Override
    public void close() {
        try {
            events.close();
        } catch (IOException e) {
            // Closing only frees memory, so a failure loses nothing.
        }
    }
}
