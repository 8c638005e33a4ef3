package io.hivesync.hive.acid;

import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** A hash table from keys to their positions. A key of one integer is held as it is, and any other as 128 bits of its SHA-256. */
final class KeyHashTable {
    private static final int END = -1;
    private static final int NO_KEY = -2;

    interface Matches {
        void add(int position, int otherPosition);
    }

    private final long[] low;
    private long @Nullable [] high;
    private final int[] heads;
    private final int[] next;

    KeyHashTable(int count, int parts, KeySearch.Values values) {
        low = new long[count];
        next = new int[count];
        heads = new int[Integer.highestOneBit(Math.max(count, 1)) * 2];
        Arrays.fill(heads, END);
        MessageDigest sha = DigestUtils.getSha256Digest();
        for (int position = 0; position < count; position++) {
            if (hash(position, parts, values, sha)) {
                next[position] = heads[slot(low[position])];
                heads[slot(low[position])] = position;
            } else {
                next[position] = NO_KEY;
            }
        }
    }

    private boolean hash(int position, int parts, KeySearch.Values values, MessageDigest sha) {
        for (int part = 0; part < parts; part++) {
            Object value = values.of(position, part);
            if (value == null) {
                sha.reset();
                return false;
            }
            if (parts == 1 && value instanceof Long number) {
                low[position] = number;
                return true;
            }
            Text text = value instanceof Text same ? same : (Text) KeySearch.text(value.toString());
            sha.update(Ints.toByteArray(text.getLength()));
            sha.update(text.getBytes(), 0, text.getLength());
        }
        ByteBuffer digest = ByteBuffer.wrap(sha.digest());
        high = high == null ? new long[low.length] : high;
        high[position] = digest.getLong();
        low[position] = digest.getLong();
        return true;
    }

    private int slot(long hash) {
        return (int) ((hash * 0x9e3779b97f4a7c15L) >>> Long.numberOfLeadingZeros(heads.length - 1L));
    }

    private long high(int position) {
        return high == null ? 0 : high[position];
    }

    /** Reports each pair of equal keys. Its time grows with the smaller of the two tables. */
    void join(KeyHashTable other, Matches matches) {
        if (low.length > other.low.length) {
            other.join(this, (theirs, mine) -> matches.add(mine, theirs));
            return;
        }
        for (int position = 0; position < low.length; position++) {
            if (next[position] == NO_KEY) {
                continue;
            }
            for (int at = other.heads[other.slot(low[position])]; at != END; at = other.next[at]) {
                if (other.low[at] == low[position] && other.high(at) == high(position)) {
                    matches.add(position, at);
                }
            }
        }
    }

    long heapBytes() {
        return (high == null ? 12L : 20L) * low.length + 4L * heads.length;
    }
}
