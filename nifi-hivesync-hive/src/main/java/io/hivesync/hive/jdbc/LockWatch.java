package io.hivesync.hive.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Daemons;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/**
 * Cancels DDL that keeps waiting to have a table to itself. A compaction that holds the table queues its own query behind that
 * wait, and neither ever goes on. hive.lock.numretries does not prevent it, since a session keeps the value of its first statement.
 */
final class LockWatch implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean cancelled;

    private LockWatch() {}

    static LockWatch start(Ddl ddl, HiveName table, Statement statement) {
        LockWatch watch = new LockWatch();
        Daemons.start("lock watch", () -> watch.run(ddl, table, statement));
        return watch;
    }

    private void run(Ddl ddl, HiveName table, Statement statement) {
        while (!Uninterruptibles.awaitUninterruptibly(ended, PATIENCE)) {
            try {
                if (ddl.isAwaitedExclusively(table)) {
                    cancel(statement);
                }
            } catch (StoreException | SQLException e) {
                // The statement meets the same outage. If it does not, the next look may succeed.
            }
        }
    }

    // The lock keeps a late cancel from reaching the connection's next statement.
    private synchronized void cancel(Statement statement) throws SQLException {
        if (ended.getCount() > 0) {
            cancelled = true;
            statement.cancel();
        }
    }

    synchronized boolean hasCancelled() {
        return cancelled;
    }

    @Override
    public synchronized void close() {
        ended.countDown();
    }
}
