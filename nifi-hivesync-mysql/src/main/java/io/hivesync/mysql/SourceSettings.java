package io.hivesync.mysql;

import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How to reach the source.
 *
 * @param timeout how long to wait for a connection, or for a sign of life from the binlog
 * @param serverId the replica id to read the binlog with; empty picks a random one for each connection
 * @param queryDriver the user's own driver, for all but the binlog; empty for the built-in one
 * @param largestRow in bytes, as the server sends it
 */
public record SourceSettings(
        List<Node> nodes,
        String user,
        String password,
        Duration timeout,
        OptionalLong serverId,
        Tls tls,
        Optional<Driver> queryDriver,
        long largestRow) {
    /** A NiFi with a heap of 1 GB can carry a row of this size to Hive. */
    public static final long USUAL_LARGEST_ROW = 80L << 20;

    /** Tells whether there are other nodes to which capture could fail over. */
    public boolean hasSeveralNodes() {
        return nodes.size() > 1;
    }

    /** Returns the end of a sentence about a row that is too large, with the remedy. */
    public String rowRefusal() {
        return "is larger than Max Row Size, " + (largestRow >> 20) + " MB. Raise that, with twelve times as much"
                + " heap for NiFi, or leave the column out in Table Rules.";
    }

    @Override
    public String toString() {
        return user + "@" + nodes;
    }
}
