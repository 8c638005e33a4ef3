package io.hivesync.lake.files;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.StructLike;

/** Gathers rows by their partition, within a limit of memory, for a writer that keeps only one file open. */
public final class WaitingRows<P> {
    private static final long MOST_BYTES = 32L << 20;
    private static final int BYTES_PER_VALUE = 32;

    private final Map<P, List<StructLike>> waiting = new LinkedHashMap<>();
    private final BiConsumer<P, List<StructLike>> writer;
    private long bytes;

    public WaitingRows(BiConsumer<P, List<StructLike>> writer) {
        this.writer = writer;
    }

    public void add(P partition, StructLike row) {
        waiting.computeIfAbsent(partition, any -> new ArrayList<>()).add(row);
        bytes += bytesOf(row);
        if (bytes > MOST_BYTES) {
            flush();
        }
    }

    public void flush() {
        waiting.forEach(writer);
        waiting.clear();
        bytes = 0;
    }

    /** Estimates the heap that a row takes. */
    public static long bytesOf(StructLike row) {
        long bytes = 0;
        for (int place = 0; place < row.size(); place++) {
            Object value = row.get(place, Object.class);
            bytes += BYTES_PER_VALUE
                    + (value instanceof Utf8 text
                            ? text.getByteLength()
                            : value instanceof String text
                                    ? text.length()
                                    : value instanceof ByteBuffer binary ? binary.remaining() : 0);
        }
        return bytes;
    }
}
