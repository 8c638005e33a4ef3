package io.hivesync.model;

/**
 * How far a copy has come.
 *
 * @param estimate the source's guess at the table's rows, which may be far off
 */
public record Copied(long rows, long estimate) {
    public static final Copied NOTHING = new Copied(0, 0);
}
