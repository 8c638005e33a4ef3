package io.hivesync.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;

/**
 * Where a change stands in its table's history. Reading the binlog again gives the same numbers.
 *
 * <p>The changes of a transaction count their rows from 1, per table. Copies take the upper half of the row range, so a
 * copy sorts after every change of its transaction and before the next one. Its text sorts as the sequence does.
 */
public record Sequence(long epoch, long transaction, long row) implements Comparable<Sequence> {
    public static final Sequence NONE = new Sequence(0, 0, 0);

    private static final long FIRST_COPY = 1L << 62;
    private static final long ROWS_PER_COPY = 1L << 40;
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);
    private static final int SHORT_DIGITS = 12;
    private static final int LENGTH = 2 * SHORT_DIGITS + 16 + 2;

    public static Sequence parse(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        return parse(bytes, 0, bytes.length);
    }

    public static Sequence parse(byte[] text, int start, int end) {
        if (end - start != LENGTH || text[start + SHORT_DIGITS] != '-' || text[start + 2 * SHORT_DIGITS + 1] != '-') {
            throw new IllegalArgumentException("a sequence must look like " + NONE);
        }
        return new Sequence(
                readHex(text, start, start + SHORT_DIGITS),
                readHex(text, start + SHORT_DIGITS + 1, start + 2 * SHORT_DIGITS + 1),
                readHex(text, start + 2 * SHORT_DIGITS + 2, end));
    }

    private static long readHex(byte[] text, int from, int to) {
        long number = 0;
        for (int i = from; i < to; i++) {
            number = (number << 4) | HexFormat.fromHexDigit(text[i]);
        }
        return number;
    }

    public Sequence plus(long rows) {
        return new Sequence(epoch, transaction, row + rows);
    }

    public Sequence previous() {
        return row == 0 ? new Sequence(epoch, transaction - 1, Long.MAX_VALUE) : plus(-1);
    }

    /** Returns the first sequence that is free for a copy, above this one and within its transaction. */
    public Sequence nextCopy() {
        return new Sequence(epoch, transaction, row < FIRST_COPY ? FIRST_COPY : (row | (ROWS_PER_COPY - 1)) + 1);
    }

    /** Returns the sequence of the rows that this transaction's cascades leave. It follows all of its logged changes. */
    public Sequence ofCascades() {
        return new Sequence(epoch, transaction, FIRST_COPY - 1);
    }

    /** Returns the last sequence that belongs to the copy which starts here. */
    public Sequence endOfCopy() {
        return plus(ROWS_PER_COPY - 1);
    }

    public boolean belongsToCopy() {
        return row >= FIRST_COPY;
    }

    public Sequence endOfEpoch() {
        return new Sequence(epoch, (1L << (4 * SHORT_DIGITS)) - 1, Long.MAX_VALUE);
    }

    public boolean isAfter(Sequence other) {
        return compareTo(other) > 0;
    }

    public Sequence max(Sequence other) {
        return isAfter(other) ? this : other;
    }

    @Override
    public int compareTo(Sequence other) {
        if (epoch != other.epoch) {
            return Long.compare(epoch, other.epoch);
        }
        return transaction != other.transaction
                ? Long.compare(transaction, other.transaction)
                : Long.compare(row, other.row);
    }

    @Override
    public String toString() {
        return new String(toBytes(), ISO_8859_1);
    }

    /** Returns its text in ASCII. */
    public byte[] toBytes() {
        byte[] text = new byte[LENGTH];
        putHex(text, 0, SHORT_DIGITS, epoch);
        text[SHORT_DIGITS] = '-';
        putHex(text, SHORT_DIGITS + 1, 2 * SHORT_DIGITS + 1, transaction);
        text[2 * SHORT_DIGITS + 1] = '-';
        putHex(text, 2 * SHORT_DIGITS + 2, LENGTH, row);
        return text;
    }

    private static void putHex(byte[] text, int from, int to, long number) {
        for (int i = from; i < to; i++) {
            text[i] = DIGITS[(int) (number >>> (4 * (to - 1 - i))) & 0xf];
        }
    }
}
