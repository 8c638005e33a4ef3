package io.hivesync.mysql;

import io.hivesync.model.TableName;
import io.hivesync.util.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Ends a long read when DDL waits for its table. Any read holds DDL back, and waiting DDL stops every other use of the
 * table.
 *
 * <p>Capture's grants do not show other sessions' waits. But any new statement on the table queues behind the DDL, so a
 * second connection probes with one now and then.
 */
public final class DdlWatch implements AutoCloseable {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    /** What the read gives way to. */
    public enum Yield {
        TO_DDL,
        /** This suits only an engine with row locks. In any other, each waiting writer would be mistaken for DDL. */
        TO_DDL_AND_TABLE_LOCKS
    }

    /**
     * Supplies the second connection, which must lead to the server that is being read.
     *
     * @param giveBack takes the connection back, which has been closed if it failed
     */
    public record Probes(Lender lender, Consumer<SourceServer> giveBack) {}

    public interface Lender {
        SourceServer borrow() throws SQLException, InterruptedException;
    }

    private final SourceServer reader;
    private final TableName table;
    private final Yield yields;
    private final Probes probes;
    private final Thread thread = Daemons.unstarted("DDL watch", this::watch);
    private boolean ended;
    private boolean gaveWay;

    private DdlWatch(SourceServer reader, TableName table, Yield yields, Probes probes) {
        this.reader = reader;
        this.table = table;
        this.yields = yields;
        this.probes = probes;
    }

    /** Watches until it is closed. To give way it closes the reader, whose failure {@link #explain} explains. */
    public static DdlWatch start(SourceServer reader, TableName table, Yield yields, Probes probes) {
        DdlWatch watch = new DdlWatch(reader, table, yields, probes);
        watch.thread.start();
        return watch;
    }

    /** Starts a watch that opens a new connection for each probe. */
    public static DdlWatch start(SourceServer reader, TableName table) {
        return start(reader, table, Yield.TO_DDL, new Probes(reader::connectAgain, SourceServer::close));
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
            SourceServer probe = probes.lender().borrow();
            try {
                return isAwaited(probe.connection()) && giveWay(probe);
            } catch (SQLException e) {
                probe.close();
                throw e;
            } finally {
                probes.giveBack().accept(probe);
            }
        } catch (SQLException e) {
            // The server may have room for another connection next time.
            return false;
        }
    }

    private boolean isAwaited(Connection probe) throws SQLException {
        String select = "SELECT 1 FROM " + Sql.quote(table) + " LIMIT 0";
        // MySQL raises this to one second, which is its minimum.
        Sql.execute(probe, "SET SESSION lock_wait_timeout = 0");
        try {
            Sql.execute(probe, yields == Yield.TO_DDL ? "PREPARE look FROM '" + escaped(select) + "'" : select);
            return false;
        } catch (SQLException e) {
            if (!Sql.isLocked(e)) {
                throw e;
            }
            return true;
        } finally {
            Sql.execute(probe, "SET SESSION " + SessionSettings.LOCK_WAIT);
        }
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("'", "''");
    }

    private boolean giveWay(SourceServer probe) {
        synchronized (this) {
            if (ended) {
                return true;
            }
            gaveWay = true;
        }
        try {
            // A query that sends nothing would not notice that its connection is closed.
            probe.execute("KILL " + reader.connectionId());
        } catch (SQLException e) {
            // The read has ended by itself, or the service allows no KILL.
        }
        reader.close();
        return true;
    }

    /** Returns the true reason for a failure of the read, which may be that it gave way. */
    public synchronized SQLException explain(SQLException fault) {
        return gaveWay ? givenWay() : fault;
    }

    private static UnusableRead givenWay() {
        return UnusableRead.retryable("another session has locked it or waits to alter it, so the read gave way.");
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
