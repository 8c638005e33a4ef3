package io.hivesync.model;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A whole row. Each value is null or of the Java class that {@link ColumnType#parse} gives.
 *
 * @param keyBytes the key's text columns in hex, where their character set maps different bytes to the same text
 */
public record Row(List<@Nullable Object> values, @Nullable String keyBytes) {
    private static final int OVERHEAD_PER_ROW = 128;
    private static final int OVERHEAD_PER_VALUE = 48;

    public static Row of(@Nullable Object... values) {
        return new Row(Arrays.asList(values), null);
    }

    public @Nullable Object get(int column) {
        return values.get(column);
    }

    /** Returns an upper estimate of the heap that the row holds. */
    public long heapBytes() {
        long bytes = OVERHEAD_PER_ROW;
        for (Object value : values) {
            bytes += OVERHEAD_PER_VALUE;
            if (value instanceof String text) {
                bytes += 2L * text.length();
            } else if (value instanceof byte[] binary) {
                bytes += binary.length;
            }
        }
        return bytes;
    }
}
