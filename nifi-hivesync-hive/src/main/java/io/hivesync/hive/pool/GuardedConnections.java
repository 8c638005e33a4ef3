package io.hivesync.hive.pool;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolableConnectionFactory;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;

/** Makes the pool's connections, and checks and closes them without hanging on a server that has stopped answering. */
final class GuardedConnections extends PoolableConnectionFactory {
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
