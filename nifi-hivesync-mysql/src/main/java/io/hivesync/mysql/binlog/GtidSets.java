package io.hivesync.mysql.binlog;

import io.hivesync.mysql.SourceServer;
import java.sql.SQLException;

/** Compares the GTIDs of two servers of one kind. */
public final class GtidSets {
    private GtidSets() {}

    /** All that a server has in its binlog, or had there. */
    public static String newestOn(SourceServer server) throws SQLException {
        return server.isMariaDb()
                ? server.global("gtid_binlog_pos")
                : new MySqlGtids(server.global("gtid_executed")).text();
    }

    /** Those of the transactions that a server has not applied; empty if it has them all. */
    public static String missingOn(SourceServer server, String gtids) throws SQLException {
        if (!(server.isMariaDb() ? MariaDbGtids.isValid(gtids) : MySqlGtids.isValid(gtids))) {
            return gtids;
        }
        // Compared here, since a MySQL from before tags would fail on a set that has some.
        return server.isMariaDb()
                ? new MariaDbGtids(gtids)
                        .missingFrom(server.global("gtid_binlog_state") + "," + server.global("gtid_slave_pos"))
                        .text()
                : new MySqlGtids(gtids)
                        .without(new MySqlGtids(newestOn(server)))
                        .text();
    }

    /** MariaDB only: the last transactions that a server has replicated and its binlog does not show. */
    public static String replicatedUnlogged(SourceServer server) throws SQLException {
        return new MariaDbGtids(server.global("gtid_slave_pos"))
                .missingFrom(server.global("gtid_binlog_state"))
                .text();
    }

    /** Whether a server that is at the first has every transaction of one that is at the second. */
    public static boolean includes(boolean mariaDb, String all, String some) {
        return mariaDb
                ? new MariaDbGtids(all).descendsFrom(new MariaDbGtids(some))
                : new MySqlGtids(all).containsAll(new MySqlGtids(some));
    }
}
