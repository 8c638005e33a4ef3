package io.hivesync.hive.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Daemons;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/**
 * Cancels DDL that waits to have a table to itself, since later queries queue behind it. A compaction that holds the table even
 * queues its own query there, and neither ever goes on. hive.lock.numretries does not prevent it, since a session keeps the value of
 * its first statement.
 */
final class LockWatch implements AutoCloseable {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final int LOOKS_WITH_A_QUEUE = 2;
    private static final int MOST_LOOKS = 8;

    private final CountDownLatch ended = new CountDownLatch(1);
    private List<TableLocks.Lock> gaveWayTo = List.of();

    private LockWatch() {}

    static LockWatch start(TableLocks locks, HiveName table, Statement statement) {
        LockWatch watch = new LockWatch();
        Daemons.start("lock watch", () -> watch.run(locks, table, statement));
        return watch;
    }

    private void run(TableLocks locks, HiveName table, Statement statement) {
        for (int look = 1; !Uninterruptibles.awaitUninterruptibly(ended, BETWEEN_LOOKS); look++) {
            try {
                Map<Boolean, List<TableLocks.Lock>> granted =
                        locks.on(table).stream().collect(Collectors.partitioningBy(TableLocks.Lock::granted));
                List<TableLocks.Lock> waiting = requireNonNull(granted.get(false));
                if (waiting.stream().anyMatch(lock -> lock.type().equals("EXCLUSIVE"))
                        && look >= (waiting.size() > 1 ? LOOKS_WITH_A_QUEUE : MOST_LOOKS)) {
                    cancel(statement, requireNonNull(granted.get(true)));
                }
            } catch (StoreException | SQLException e) {
                // The statement meets the same outage. If it does not, the next look may succeed.
            }
        }
    }

    // The lock keeps a late cancel from reaching the connection's next statement.
    private synchronized void cancel(Statement statement, List<TableLocks.Lock> holders) throws SQLException {
        if (ended.getCount() > 0 && !holders.isEmpty()) {
            gaveWayTo = holders;
            statement.cancel();
        }
    }

    /** Returns the locks that the statement was waiting for if it was cancelled, and otherwise none. */
    synchronized List<TableLocks.Lock> gaveWayTo() {
        return gaveWayTo;
    }

    @Override
    public synchronized void close() {
        ended.countDown();
    }
}
