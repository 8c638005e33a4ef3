package io.hivesync.mysql.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.DdlWatch;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.UnusableRead;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.catalog.TableUnavailable.Reason;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs background reads on the source or its replica. Any thread may read, and each fault concerns only one table. */
public final class CopySource implements AutoCloseable {
    private static final long FIRST_LIMIT = 500;

    /** Something to read over one connection. */
    public interface Read<T> {
        T from(SourceServer server) throws SQLException, IOException, TableUnavailable, InterruptedException;
    }

    /**
     * What was read of a table's rows.
     *
     * @param replica null where they were read on the source
     */
    public record Answer<T>(T value, Replica.@Nullable Reach replica) {
        /** Returns the value, unless the replica was ahead of this source position, taken after the read. */
        public T asOf(Position source) throws TableUnavailable {
            if (replica != null) {
                replica.requireWithin(source);
            }
            return value;
        }
    }

    private final CopySettings settings;
    private final Node source;
    private final boolean mariaDb;
    private final CopyConnections connections;
    private final Throttle throttle;
    private final Map<TableName, Long> rowBytes = new ConcurrentHashMap<>();

    public CopySource(SourceServer server, CopySettings settings, Clock clock) {
        this.settings = settings;
        this.source = server.node();
        this.mariaDb = server.isMariaDb();
        // A snapshot may need a second connection for a moment.
        this.connections = new CopyConnections(server, Math.max(2, settings.connections()), clock);
        this.throttle = new Throttle(settings, clock);
    }

    /** Returns how many reads may scan a whole table in one statement. The other connections serve short reads. */
    public int longReads() {
        return Math.max(1, settings.connections() / 2);
    }

    /** Reads on the source, since only there does the catalog go with a binlog position. */
    public <T> T onSource(TableName table, Read<T> read) throws IOException, TableUnavailable, InterruptedException {
        try {
            return on(source, table, read);
        } catch (SQLException e) {
            throw noConnection(e);
        }
    }

    static TableUnavailable noConnection(SQLException fault) {
        String cause = "its connection failed with \"" + Sql.message(fault) + "\".";
        return new TableUnavailable(Reason.BUSY, cause + " If the server allows too few, lower Copy Connections.");
    }

    /** Reads on the source, once that has committed all changes up to the point. */
    public <T> T onSource(CopyPoint point, TableName table, Read<T> read)
            throws IOException, TableUnavailable, InterruptedException {
        return onSource(table, server -> {
            point.awaitOn(server);
            return read.from(server);
        });
    }

    /** Reads rows that are at least as new as a point, on the replica if there is one. */
    public <T> Answer<T> since(CopyPoint point, TableName table, Read<T> read)
            throws IOException, TableUnavailable, InterruptedException {
        // The replica may have been promoted.
        Node node =
                settings.replica().filter(replica -> !replica.equals(source)).orElse(null);
        if (node == null || !point.position().canBeFoundElsewhere()) {
            return new Answer<>(onSource(point, table, server -> watched(server, table, read)), null);
        }
        try {
            return on(node, table, server -> {
                Replica replica = new Replica(server);
                try {
                    replica.await(mariaDb, point.position());
                    return new Answer<>(watched(server, table, read), replica.reach());
                } catch (SQLException e) {
                    throw Sql.isLocked(e) || Sql.isMissing(e) || Sql.isRowTooLarge(e) || e instanceof UnusableRead
                            ? TableUnavailable.of(e, table, server)
                            : Replica.unreachable(node, e);
                }
            });
        } catch (SQLException e) {
            throw Replica.unreachable(node, e);
        } catch (TableUnavailable e) {
            throw e.reason() == Reason.MISSING ? Replica.lacksTable(node) : e;
        }
    }

    private <T> T watched(SourceServer server, TableName table, Read<T> read)
            throws SQLException, IOException, TableUnavailable, InterruptedException {
        DdlWatch watch = DdlWatch.start(server, table, DdlWatch.Yield.TO_DDL, connections.probesOn(server.node()));
        try (watch) {
            return read.from(server);
        } catch (SQLException e) {
            throw watch.explain(e);
        }
    }

    /** Reads the next chunk of a table with a key, and pauses to keep to Max Copy Rate. */
    public Answer<Chunk> chunk(CopyPoint point, TableName table, RowCodec codec, String rest, long budget)
            throws IOException, TableUnavailable, InterruptedException {
        Answer<Chunk> chunk = since(point, table, server -> page(server, table, codec, rest, budget));
        throttle.pay(chunk.value().rows().size());
        return chunk;
    }

    /** Reads the chunk after the one that gave this {@link Chunk#rest()}. It takes no lock, and can resume anywhere. */
    private Chunk page(SourceServer server, TableName table, RowCodec codec, String rest, long budget)
            throws SQLException, IOException {
        Long known = rowBytes.get(table);
        long limit = Math.min(throttle.stride(), known == null ? FIRST_LIMIT : budget / known + 1);
        String query = codec.select(table, rest) + " ORDER BY " + codec.keyOrder() + " LIMIT " + limit;
        Chunk chunk;
        try (SelectedRows rows = new SelectedRows(server.connection(), codec, query)) {
            chunk = Chunk.read(rows, codec, budget);
        }
        if (chunk.last() && chunk.rows().size() < limit) {
            rowBytes.remove(table);
            return chunk;
        }
        rowBytes.put(table, chunk.heapBytes() / chunk.rows().size());
        return new Chunk(chunk.rows(), chunk.heapBytes(), false, chunk.rest());
    }

    /**
     * Prepares a snapshot without reading yet. It is always of the source, since a replica's has no position in the
     * source's binlog.
     */
    public KeylessSnapshot snapshot(SourceCatalog.Description table, RowCodec codec) throws IOException {
        return new KeylessSnapshot(connections, source, throttle, table, codec);
    }

    // After any fault the connection is discarded, since it may be in the middle of a result or a transaction.
    private <T> T on(Node node, TableName table, Read<T> read)
            throws SQLException, IOException, TableUnavailable, InterruptedException {
        SourceServer server = connections.borrow(node);
        Consumer<SourceServer> fate = connections::discard;
        try {
            T value = read.from(server);
            fate = connections::giveBack;
            return value;
        } catch (SQLException e) {
            throw TableUnavailable.of(e, table, server);
        } finally {
            fate.accept(server);
        }
    }

    /** Closes the connections that have lain unused. */
    public void trim() {
        connections.trim();
    }

    @Override
    public void close() {
        connections.close();
    }
}
