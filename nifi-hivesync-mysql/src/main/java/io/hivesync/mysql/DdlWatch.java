package io.hivesync.mysql;

import io.hivesync.model.TableName;
import io.hivesync.util.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Ends a long read when DDL waits for its table. Any read holds DDL back, and waiting DDL stops every other use of the table.
 *
 * <p>Other sessions' waits show only under further grants. But a statement that would share the table with the read queues behind
 * the DDL, so a second connection tries one now and then.
 */
public final class DdlWatch implements AutoCloseable {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    /** Whom the read gives way to. */
    public enum Yield {
        TO_DDL,
        /** Only for an engine with row locks. In any other, this would take each waiting writer for DDL. */
        TO_DDL_AND_TABLE_LOCKS
    }

    /** Where the second connection comes from. It leads to the server that is read. */
    public interface Lookouts {
        SourceServer borrow() throws SQLException, InterruptedException;

        /** Takes it back, closed if it has failed. */
        default void giveBack(SourceServer lookout) {
            lookout.close();
        }
    }

    private final SourceServer reader;
    private final TableName table;
    private final Yield yields;
    private final Lookouts lookouts;
    private final Thread thread = Daemons.unstarted("DDL watch", this::watch);
    private boolean ended;
    private boolean gaveWay;

    private DdlWatch(SourceServer reader, TableName table, Yield yields, Lookouts lookouts) {
        this.reader = reader;
        this.table = table;
        this.yields = yields;
        this.lookouts = lookouts;
    }

    /** Watches until it is closed. To give way it closes the reader, and {@link #explain} then words the reader's failure. */
    public static DdlWatch start(SourceServer reader, TableName table, Yield yields, Lookouts lookouts) {
        DdlWatch watch = new DdlWatch(reader, table, yields, lookouts);
        watch.thread.start();
        return watch;
    }

    /** Starts a watch that opens a connection for each look. */
    public static DdlWatch start(SourceServer reader, TableName table) {
        return start(reader, table, Yield.TO_DDL, () -> reader.connectAgain());
    }

    private void watch() {
        try {
            do {
                Thread.sleep(BETWEEN_LOOKS.toMillis());
            } while (!look());
        } catch (InterruptedException e) {
            // The read has ended.
        }
    }

    /** Returns whether the watch is over. */
    private boolean look() throws InterruptedException {
        try {
            SourceServer lookout = lookouts.borrow();
            try {
                return isAwaited(lookout.connection()) && giveWay(lookout);
            } catch (SQLException e) {
                lookout.close();
                throw e;
            } finally {
                lookouts.giveBack(lookout);
            }
        } catch (SQLException e) {
            // The server may have room for another connection next time.
            return false;
        }
    }

    private boolean isAwaited(Connection lookout) throws SQLException {
        String select = "SELECT 1 FROM " + Sql.quote(table) + " LIMIT 0";
        // MySQL takes this for one second, its least.
        Sql.execute(lookout, "SET SESSION lock_wait_timeout = 0");
        try {
            Sql.execute(lookout, yields == Yield.TO_DDL ? "PREPARE look FROM '" + escaped(select) + "'" : select);
            return false;
        } catch (SQLException e) {
            if (!Sql.isLocked(e)) {
                throw e;
            }
            return true;
        } finally {
            Sql.execute(lookout, "SET SESSION " + SessionSettings.LOCK_WAIT);
        }
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("'", "''");
    }

    private boolean giveWay(SourceServer lookout) {
        synchronized (this) {
            if (ended) {
                return true;
            }
            gaveWay = true;
        }
        try {
            // A query that sends nothing would not notice that its connection is closed.
            Sql.execute(lookout.connection(), "KILL " + reader.connectionId());
        } catch (SQLException e) {
            // It has ended by itself, or the service allows no KILL.
        }
        reader.close();
        return true;
    }

    /** The reason for a failure of the read. */
    public synchronized SQLException explain(SQLException fault) {
        return gaveWay ? givenWay() : fault;
    }

    private static UnusableRead givenWay() {
        return UnusableRead.passing("another session has locked it or waits to alter it, so the read gave way.");
    }

    /** Fails if it gave way just as the read ended, since the reader's connection is then gone. */
    @Override
    public synchronized void close() throws SQLException {
        ended = true;
        thread.interrupt();
        if (gaveWay) {
            throw givenWay();
        }
    }
}
