package io.hivesync.hadoop.metastore;

import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;

/** Says that a transaction has given up waiting for its locks, and who holds them. */
public final class TablesLocked extends MetastoreException {
    private static final long serialVersionUID = 1;

    private final transient Set<HiveName> tables;

    private TablesLocked(String message, Set<HiveName> tables) {
        super(message, null);
        this.tables = tables;
    }

    /** Looks up the writers that asked for one of these tables before the request with this lock id did. */
    static TablesLocked before(long lockId, Set<HiveName> wanted, Metastore metastore) throws IOException {
        Map<HiveName, String> holders = new HashMap<>();
        for (ShowLocksResponseElement lock : metastore
                .ask(client -> client.show_locks(new ShowLocksRequest()))
                .getLocks()) {
            HiveName table = new HiveName(lock.getDbname(), Objects.toString(lock.getTablename(), ""));
            if (lock.getLockid() < lockId && lock.getType() != LockType.SHARED_READ && wanted.contains(table)) {
                holders.putIfAbsent(
                        table,
                        "Transaction " + lock.getTxnid() + " of " + lock.getUser() + " on " + lock.getHostname() + " ("
                                + lock.getAgentInfo() + ") holds a lock on " + table + ".");
            }
        }
        return new TablesLocked(
                holders.values().stream()
                        .findFirst()
                        .orElse("Another writer holds a lock on " + wanted + ". SHOW LOCKS names it."),
                Set.copyOf(holders.keySet()));
    }

    /** Returns the tables that are known to be locked, which may be none. */
    public Set<HiveName> tables() {
        return tables;
    }
}
