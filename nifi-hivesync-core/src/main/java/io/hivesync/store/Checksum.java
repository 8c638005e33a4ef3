package io.hivesync.store;

/**
 * A checksum of rows that does not depend on their order.
 *
 * @param sum the sum, modulo 2^64, of the first {@link #DIGITS} hex digits of the SHA-256 of each row's text
 */
public record Checksum(long rows, long sum) {
    public static final int DIGITS = 15;
    public static final Checksum EMPTY = new Checksum(0, 0);
}
