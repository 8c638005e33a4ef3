package io.hivesync.mysql.capture.failover;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.ReachedNodes;
import io.hivesync.mysql.ReachedNodes.Reached;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.Checkpoint;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.util.Alarm;
import io.hivesync.util.Daemons;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Watches the listed nodes, and cuts the connections to the one being read when capture should move to another. A
 * primary that hangs, or was only made read-only, would not break them by itself.
 */
public final class NodeWatch implements AutoCloseable {
    private static final int LOOKS_PER_WAIT = 6;
    private static final Duration REMINDER = Duration.ofMinutes(4);

    private final Failover failover;
    private final SourceServer read;
    private final Supplier<Checkpoint> state;
    private final CaptureHost host;
    private final Thread thread = Daemons.unstarted("node watch", this::watch);
    private final Alarm nextWarning;
    private volatile boolean cut;
    private volatile boolean closed;

    public NodeWatch(Failover failover, SourceServer read, Supplier<Checkpoint> state, CaptureHost host) {
        this.failover = failover;
        this.read = read;
        this.state = state;
        this.host = host;
        this.nextWarning = new Alarm(host.clock());
    }

    public void start() {
        if (read.settings().hasSeveralNodes()) {
            thread.start();
        }
    }

    public boolean hasCut() {
        return cut;
    }

    private void watch() {
        try {
            while (!closed && !cut) {
                Thread.sleep(read.settings().timeout().toMillis() / LOOKS_PER_WAIT);
                cut = findsAnother();
            }
            read.close();
        } catch (InterruptedException e) {
            // Only close() interrupts this thread.
        }
    }

    private boolean findsAnother() throws InterruptedException {
        Checkpoint before = state.get();
        try (ReachedNodes nodes = ReachedNodes.of(read.settings())) {
            List<Reached> ranked = nodes.ranked(read.id());
            boolean rivalled = ranked.stream().anyMatch(node -> node.role().isPrimary() && !isRead(node));
            // A node that accepts no new connection may still serve its old ones, and no replica has more to give.
            if (!rivalled && (isRead(ranked.get(0)) || ranked.stream().noneMatch(this::isRead))) {
                return false;
            }
            Failover.Choice choice =
                    failover.choose(nodes, StateCodec.decode(before.encode()).orElse(null));
            choice.rival().ifPresent(this::warn);
            return choice.lost() != null || !isRead(choice.node());
        } catch (CaptureException e) {
            return true;
        } catch (SQLException e) {
            // If the fault concerns the node being read, the binlog reader will meet it too.
            return false;
        }
    }

    private boolean isRead(Reached node) {
        return node.server().node().equals(read.node()) && node.server().id().equals(read.id());
    }

    private void warn(String message) {
        if (!closed && nextWarning.every(REMINDER)) {
            host.warn(message);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
