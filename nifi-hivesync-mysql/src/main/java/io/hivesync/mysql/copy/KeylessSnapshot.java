package io.hivesync.mysql.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.DdlWatch;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SessionSettings;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Spool;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * One read of a table without a key, whose rows are exactly those that it held at a known binlog position.
 *
 * <p>An open read keeps DDL out, and waiting DDL stops every other use of the table. So the rows are spooled to disk as
 * fast as the source and Max Copy Rate allow, back pressure never reaches the read, and it gives way to DDL that waits.
 */
public final class KeylessSnapshot implements AutoCloseable {
    private static final Duration SILENT_LOCK = Duration.ofSeconds(15);

    private final CopyConnections connections;
    private final Node source;
    private final Throttle throttle;
    private final SourceCatalog.Description table;
    private final RowCodec codec;
    private final Spool spool;
    private volatile @Nullable SourceServer reading;
    private volatile @Nullable FilePosition position;
    private volatile boolean closed;
    private long rowsLeft;

    KeylessSnapshot(
            CopyConnections connections,
            Node source,
            Throttle throttle,
            SourceCatalog.Description table,
            RowCodec codec)
            throws IOException {
        this.connections = connections;
        this.source = source;
        this.throttle = throttle;
        this.table = table;
        this.codec = codec;
        this.spool = new Spool();
    }

    /**
     * Tells whether a table must be locked to learn its position. If its engine has no snapshots, the lock lasts for
     * the whole read.
     */
    public static boolean needsLock(SourceServer server, SourceCatalog.Description table) {
        return !server.isMariaDb() || !table.hasSnapshots();
    }

    public static String lockRemedy(SourceServer server, TableName table) {
        return "it has no key, so its copy needs a lock. Run GRANT LOCK TABLES ON " + Sql.quote(table.database())
                + ".* TO " + server.account() + ", or give it a primary key.";
    }

    /** Returns the snapshot's binlog position, or null until that is known. */
    public @Nullable FilePosition position() {
        return position;
    }

    /**
     * Reads the whole table to disk.
     *
     * @param pinning held while the position is taken and published, but never during a wait for a table
     */
    public void take(Lock pinning) throws TableUnavailable, InterruptedException {
        try {
            SourceServer server = connections.borrow(source);
            reading = server;
            try {
                if (!closed) {
                    pin(server, pinning);
                    spoolWatched(server);
                }
            } catch (SQLException e) {
                throw position == null && Sql.isDenied(e)
                        ? TableUnavailable.refused(lockRemedy(server, table.name()))
                        : TableUnavailable.of(e, table.name(), server);
            } finally {
                connections.discard(server);
            }
        } catch (SQLException e) {
            throw CopySource.noConnection(e);
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private void pin(SourceServer server, Lock pinning) throws SQLException, InterruptedException {
        if (!needsLock(server, table)) {
            pinHolding(server, null, pinning);
        } else if (!table.hasSnapshots()) {
            lock(server);
            pinHolding(server, null, pinning);
        } else {
            // Starting a transaction releases its own connection's table locks, so a second connection holds the lock.
            SourceServer holder = connections.borrow(source);
            try {
                lock(holder);
                pinHolding(server, holder, pinning);
            } finally {
                connections.discard(holder);
            }
        }
    }

    // The table's writers wait for this lock, so the source must soon drop a connection that has gone silent with it.
    private void lock(SourceServer server) throws SQLException {
        SessionSettings.dropIfSilent(server.connection(), SILENT_LOCK);
        server.execute("LOCK TABLES " + Sql.quote(table.name()) + " READ");
    }

    private void pinHolding(SourceServer server, @Nullable SourceServer holder, Lock pinning)
            throws SQLException, InterruptedException {
        pinning.lockInterruptibly();
        try {
            if (table.hasSnapshots()) {
                server.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                server.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            }
            FilePosition taken =
                    needsLock(server, table) ? server.binlogEnd() : SourceServer.snapshotPosition(server.connection());
            if (holder != null) {
                // This fails if the lock was lost with its connection, which makes the position worthless.
                holder.ask("SELECT 1", row -> row.getInt(1));
            }
            position = taken;
        } finally {
            pinning.unlock();
        }
    }

    private void spoolWatched(SourceServer server) throws SQLException, IOException, InterruptedException {
        if (table.hasSnapshots() && throttle.isOn()) {
            SessionSettings.dropIfSilent(server.connection(), SessionSettings.PATIENT);
        }
        DdlWatch.Yield yields = table.hasSnapshots() ? DdlWatch.Yield.TO_DDL_AND_TABLE_LOCKS : DdlWatch.Yield.TO_DDL;
        DdlWatch watch = DdlWatch.start(server, table.name(), yields, connections.probesOn(source));
        try (watch) {
            spoolAll(server);
        } catch (SQLException e) {
            throw watch.explain(e);
        }
    }

    // After a fault, closing the result would read the rest of it. The connection is cut instead.
    private void spoolAll(SourceServer server) throws SQLException, IOException, InterruptedException {
        SelectedRows rows = new SelectedRows(server.connection(), codec, codec.select(table.name(), ""));
        // A table that is locked against its writers is never read slowly.
        long stride = table.hasSnapshots() ? throttle.stride() : Long.MAX_VALUE;
        for (byte[][] row = rows.next(); row != null; row = rows.next()) {
            for (byte[] value : row) {
                spool.write(value);
            }
            if (++rowsLeft % stride == 0) {
                throttle.pay(stride);
            }
        }
        rows.close();
        if (table.hasSnapshots()) {
            throttle.pay(rowsLeft % stride);
        }
    }

    /** Returns the next rows. It may be called once {@link #take} has returned. */
    public Chunk read(long budget) throws TableUnavailable {
        try {
            return Chunk.read(() -> rowsLeft-- > 0 ? nextRow() : null, codec, budget);
        } catch (IOException | SQLException e) {
            throw noRoom(e);
        }
    }

    private byte[][] nextRow() throws IOException {
        byte[][] row = new byte[codec.table().columns().size()][];
        for (int i = 0; i < row.length; i++) {
            row[i] = spool.read();
        }
        return row;
    }

    private static TableUnavailable noRoom(Exception fault) {
        return TableUnavailable.refused("it has no key, and its copy in NiFi's temporary folder failed with " + fault
                + ". Make room in java.io.tmpdir, or give it a primary key.");
    }

    /** Also ends a read that is under way. */
    @Override
    public void close() throws IOException {
        closed = true;
        SourceServer server = reading;
        if (server != null) {
            connections.discard(server);
        }
        spool.close();
    }
}
