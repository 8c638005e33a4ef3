package io.hivesync.store;

import java.math.BigInteger;

/** A way to divide a table's rows into numbered buckets, which the source and the mirror compute alike. */
public sealed interface Buckets {
    /** Buckets are small, so that a table which is being written has few rows to fetch. */
    int ROWS_EACH = 64;

    int MOST = 1 << 16;

    static long countFor(long rows) {
        return Math.min(MOST, rows / ROWS_EACH + 1);
    }

    /** Numbers a row by an integer column divided by the width, rounded toward zero. */
    record ByRange(int column, BigInteger width) implements Buckets {}

    /**
     * Numbers a row by {@link #DIGITS} hex digits of the SHA-256 of its key's text, modulo the count. A table with no key uses
     * the whole row's text. Each level takes other digits, so that a bucket can be divided again.
     */
    record ByHash(int level, long count) implements Buckets {
        public static final int DIGITS = 8;

        /** Returns how many digits of the digest come before those that it takes. */
        public int offset() {
            return Checksum.DIGITS + level * DIGITS;
        }
    }
}
