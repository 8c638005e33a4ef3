package io.hivesync.hive.pool;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.NoSuchElementException;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolingDataSource;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** A pool that connects on first use and checks each connection before it lends it. */
public final class HivePool implements AutoCloseable {
    private final GenericObjectPool<PoolableConnection> pool;
    private final PoolingDataSource<PoolableConnection> source;

    /** If the validation query is empty, a connection is checked by asking the server for its name. */
    public HivePool(HiveConnector connector, int size, Duration maxWait, String validationQuery) {
        GenericObjectPoolConfig<PoolableConnection> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(size);
        config.setMaxIdle(size);
        config.setMaxWait(maxWait);
        config.setTestOnBorrow(true);
        config.setFairness(true);
        config.setJmxEnabled(false);
        GuardedConnections connections = new GuardedConnections(connector, validationQuery);
        pool = new GenericObjectPool<>(connections, config);
        connections.setPool(pool);
        source = new PoolingDataSource<>(pool);
    }

    /** Lends a live connection. Closing it gives it back. */
    public Connection borrow() throws SQLException {
        try {
            return source.getConnection();
        } catch (SQLException e) {
            if (!(e.getCause() instanceof NoSuchElementException refusal)) {
                throw e;
            }
            if (String.valueOf(refusal.getMessage()).startsWith("Unable to validate")) {
                throw new SQLException(
                        "A new connection to Hive failed its check. Check that HiveServer2 is healthy, and correct or"
                                + " clear \"Validation query\".",
                        "08001",
                        e);
            }
            throw new SQLException(
                    "All " + pool.getMaxTotal() + " connections to Hive stayed in use for "
                            + pool.getMaxWaitDuration().toMillis()
                            + " ms. Raise \"Max Total Connections\" or \"Max Wait Time\".",
                    "08004",
                    e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
