package io.hivesync.lake.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the positions of a row identity in one data file. It knows an identity by 128 bits, of which an integer key needs only 64. */
final class KeyIndex {
    private static final int NONE = -1;
    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    /** A row identity. */
    record Id(long high, long low) {
        // Users choose their keys, so a hash for which they could find a collision would let them delete another row.
        static Id ofText(String key) {
            ByteBuffer digest =
                    ByteBuffer.wrap(Hashing.sha256().hashString(key, UTF_8).asBytes());
            return new Id(digest.getLong(), digest.getLong());
        }
    }

    private final long[] low;
    private final long @Nullable [] high;
    private final int[] first;
    private final int[] next;

    KeyIndex(int rows, boolean ofIntegers) {
        low = new long[rows];
        high = ofIntegers ? null : new long[rows];
        next = new int[rows];
        first = new int[rows + 1];
        Arrays.fill(first, NONE);
    }

    static long bytesFor(long rows, boolean ofIntegers) {
        return rows * ((ofIntegers ? Long.BYTES : 2 * Long.BYTES) + 2 * Integer.BYTES);
    }

    private int slotOf(Id id) {
        return (int) ((((id.low() * SPREAD) >>> Integer.SIZE) * first.length) >>> Integer.SIZE);
    }

    void add(Id id, int position) {
        low[position] = id.low();
        if (high != null) {
            high[position] = id.high();
        }
        int slot = slotOf(id);
        next[position] = first[slot];
        first[slot] = position;
    }

    void find(Id id, IntConsumer positions) {
        for (int position = first[slotOf(id)]; position != NONE; position = next[position]) {
            if (low[position] == id.low() && (high == null || high[position] == id.high())) {
                positions.accept(position);
            }
        }
    }
}
