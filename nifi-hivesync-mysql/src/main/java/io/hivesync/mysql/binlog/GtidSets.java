package io.hivesync.mysql.binlog;

import io.hivesync.mysql.SourceServer;
import java.sql.SQLException;

/** Compares the GTIDs of two servers of one kind. */
public final class GtidSets {
    private GtidSets() {}

    /** Returns the GTIDs of all that a server has in its binlog, or had there. */
    public static String newestOn(SourceServer server) throws SQLException {
        return server.isMariaDb()
                ? server.global("gtid_binlog_pos")
                : new MySqlGtids(server.global("gtid_executed")).text();
    }

    /** Returns those of the transactions that a server has not applied, or the empty string if it has them all. */
    public static String missingOn(SourceServer server, String gtids) throws SQLException {
        if (!isValid(server, gtids)) {
            return gtids;
        }
        // The sets are compared here and not by the server, since MySQL before 8.3 fails on a set that has tags.
        if (!server.isMariaDb()) {
            return new MySqlGtids(gtids)
                    .without(new MySqlGtids(newestOn(server)))
                    .text();
        }
        String applied = server.global("gtid_binlog_state") + "," + server.global("gtid_slave_pos");
        return new MariaDbGtids(gtids).missingFrom(applied).text();
    }

    static boolean isValid(SourceServer server, String gtids) {
        return server.isMariaDb() ? MariaDbGtids.isValid(gtids) : MySqlGtids.isValid(gtids);
    }

    /** Returns the last transactions that a MariaDB server has replicated without writing them to its binlog. */
    public static String replicatedUnlogged(SourceServer server) throws SQLException {
        return new MariaDbGtids(server.global("gtid_slave_pos"))
                .missingFrom(server.global("gtid_binlog_state"))
                .text();
    }

    /** Tells whether a server at the first GTID position has every transaction of a server at the second. */
    public static boolean includes(boolean mariaDb, String all, String some) {
        return mariaDb
                ? new MariaDbGtids(all).descendsFrom(new MariaDbGtids(some))
                : new MySqlGtids(all).containsAll(new MySqlGtids(some));
    }
}
