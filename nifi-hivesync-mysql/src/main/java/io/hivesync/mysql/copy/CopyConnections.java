package io.hivesync.mysql.copy;

import io.hivesync.mysql.DdlWatch;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SessionSettings;
import io.hivesync.mysql.SourceServer;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Pools the connections that copies read over, with one limit for the source and its replica together. Any thread may
 * borrow one.
 */
final class CopyConnections implements AutoCloseable {
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(2);

    private record Idle(SourceServer server, Alarm expiry) {}

    private final SourceServer source;
    private final Clock clock;
    private final Semaphore free;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Set<SourceServer> lent = new HashSet<>();
    private boolean closed;

    CopyConnections(SourceServer source, int most, Clock clock) {
        this.clock = clock;
        this.source = source;
        this.free = new Semaphore(most, true);
    }

    /** Waits for a free connection, which must later go to {@link #giveBack} or {@link #discard}. */
    SourceServer borrow(Node node) throws SQLException, InterruptedException {
        free.acquire();
        try {
            // Nothing else closes idle connections while back pressure blocks capture's thread.
            trim();
            SourceServer server = takeIdle(node);
            return lend(server == null ? open(node) : server);
        } catch (SQLException | RuntimeException e) {
            free.release();
            throw e;
        }
    }

    private SourceServer open(Node node) throws SQLException {
        SourceServer server = source.beside(node);
        try {
            SessionSettings.dropIfSilent(server.connection(), SessionSettings.PROMPT);
            return server;
        } catch (SQLException e) {
            server.close();
            throw e;
        }
    }

    /** Lends a DDL watch one of these connections for each probe, so that it too keeps to the limit. */
    DdlWatch.Probes probesOn(Node node) {
        return new DdlWatch.Probes(() -> borrow(node), this::giveBack);
    }

    // If no idle connection leads to this node, one that leads elsewhere is closed to make room for a new one.
    private synchronized @Nullable SourceServer takeIdle(Node node) {
        for (Idle one : idle) {
            if (one.server().node().equals(node)) {
                idle.remove(one);
                return one.server();
            }
        }
        if (idle.size() > free.availablePermits()) {
            idle.removeLast().server().close();
        }
        return null;
    }

    private synchronized SourceServer lend(SourceServer server) throws SQLException {
        if (closed) {
            server.close();
            throw new SQLException("Capture has stopped");
        }
        lent.add(server);
        return server;
    }

    synchronized void giveBack(SourceServer server) {
        if (lent.remove(server)) {
            if (!server.isClosed()) {
                idle.addFirst(new Idle(server, new Alarm(clock).set(LONGEST_IDLE)));
            }
            free.release();
        }
    }

    /** Cuts a connection that is still lent, even in the middle of a read. */
    void discard(SourceServer server) {
        synchronized (this) {
            if (!lent.remove(server)) {
                return;
            }
        }
        server.close();
        free.release();
    }

    /** Closes the connections that have lain unused, before the server times them out. */
    synchronized void trim() {

        while (!idle.isEmpty() && idle.getLast().expiry().isDue()) {
            idle.removeLast().server().close();
        }
    }

    @Override
    public void close() {
        List<SourceServer> all = new ArrayList<>();
        synchronized (this) {
            closed = true;
            all.addAll(lent);
            idle.forEach(one -> all.add(one.server()));
            idle.clear();
        }
        all.forEach(SourceServer::close);
    }
}
