package io.hivesync.mysql;

import java.sql.SQLException;
import java.util.Comparator;

/**
 * What a server does among its peers.
 *
 * @param replicates whether it applies another server's transactions, or waits to
 */
public record ReplicationRole(boolean writable, boolean replicates) {
    /** The order is primary, writable replica, read-only replica, and read-only server that replicates nothing. */
    static final Comparator<ReplicationRole> NEAREST_FIRST = Comparator.comparing(
                    (ReplicationRole role) -> !role.writable)
            .thenComparing(role -> role.writable == role.replicates);

    public static ReplicationRole of(SourceServer server) throws SQLException {
        String running = server.hasNewTerms() ? "Replica_SQL_Running" : "Slave_SQL_Running";
        // MariaDB shows its replication status only under a further grant.
        boolean replicates = server.isMariaDb()
                ? server.ask("SHOW GLOBAL STATUS LIKE 'Slaves_running'", row -> row.getLong(2) > 0)
                        .contains(true)
                : server.replicaStatus(row -> row.getString(running)).contains("Yes");
        return new ReplicationRole(server.variable("read_only").equals("OFF"), replicates);
    }

    public boolean isPrimary() {
        return writable && !replicates;
    }

    @Override
    public String toString() {
        return isPrimary() ? "a primary" : writable ? "a writable replica" : replicates ? "a replica" : "read-only";
    }
}
