package io.hivesync.mysql.binlog;

/**
 * Facts about the binlog that was read, by which a restart recognizes a reset binlog or a half-sent transaction.
 *
 * @param file the last one that was opened; empty before the first
 * @param began when the server began that file, in epoch seconds. A reset binlog has the same names and GTIDs again.
 * @param unfinished the GTID of the transaction after the position, if a part of it may have gone out; else empty
 */
public record Landmarks(String file, long began, String unfinished) {
    public static final Landmarks NONE = new Landmarks("", 0, "");
}
