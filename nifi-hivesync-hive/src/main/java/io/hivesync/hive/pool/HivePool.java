package io.hivesync.hive.pool;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.NoSuchElementException;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolableConnectionFactory;
import org.apache.commons.dbcp2.PoolingDataSource;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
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
                String remedy = "Check that HiveServer2 is healthy, and correct or clear \"Validation query\".";
                throw new SQLException("A new connection to Hive failed its check. " + remedy, "08001", e);
            }
            String busy = "All " + pool.getMaxTotal() + " connections to Hive stayed in use for "
                    + pool.getMaxWaitDuration().toMillis() + " ms.";
            throw new SQLException(busy + " Raise \"Max Total Connections\" or \"Max Wait Time\".", "08004", e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Makes the pool's connections, and checks and closes them without hanging on a server that has stopped answering. */
    private static final class GuardedConnections extends PoolableConnectionFactory {
        private final Duration answerLimit;

        GuardedConnections(HiveConnector connector, String validationQuery) {
            super(connector::connect, null);
            answerLimit = connector.answerLimit();
            setValidationQuery(validationQuery.strip().replaceFirst("[;\\s]+$", ""));
            // Hive commits each statement, and its rollback() throws.
            setRollbackOnReturn(false);
            setAutoCommitOnReturn(false);
        }

        @Override
        public void validateConnection(PoolableConnection connection) throws SQLException {
            try {
                DriverConnections.within(answerLimit, () -> {
                    super.validateConnection(connection);
                    return true;
                });
            } catch (SQLTimeoutException e) {
                // Each other idle connection would cost the same wait.
                try {
                    getPool().clear();
                } catch (Exception clearing) {
                    e.addSuppressed(clearing);
                }
                throw e;
            }
        }

        @Override
        public void destroyObject(PooledObject<PoolableConnection> pooled, DestroyMode mode) throws SQLException {
            destroyObject(pooled);
        }

        @Override
        public void destroyObject(PooledObject<PoolableConnection> pooled) throws SQLException {
            // Closing goes on in the background if the server is slow.
            DriverConnections.within(answerLimit.dividedBy(30), () -> {
                super.destroyObject(pooled);
                return true;
            });
        }
    }
}
