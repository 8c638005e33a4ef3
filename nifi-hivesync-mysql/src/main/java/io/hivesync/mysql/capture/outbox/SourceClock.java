package io.hivesync.mysql.capture.outbox;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.BinlogTransaction;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The source's time up to which capture has read. Transactions move it, and while there are none the server's own clock does.
 * That clock is not taken while transactions come, since a replica that lags is ahead of those that it applies.
 */
public final class SourceClock {
    private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

    /** What the server's clock showed before its binlog ended here. */
    private record Reading(long epochMillis, FilePosition end) {}

    private final SourceServer server;
    private long reached;
    private boolean quiet = true;
    private @Nullable Reading awaited;
    private long nextReading = System.nanoTime();

    public SourceClock(SourceServer server) {
        this.server = server;
    }

    /** In epoch milliseconds. */
    long reached() {
        return reached;
    }

    void passed(BinlogTransaction transaction) {
        reached = Math.max(reached, transaction.epochMillis());
        quiet = false;
    }

    public void advance(FilePosition boundary) throws SQLException {
        if (System.nanoTime() - nextReading >= 0) {
            nextReading = System.nanoTime() + BETWEEN_READINGS.toNanos();
            long now = server.ask("SELECT UNIX_TIMESTAMP()", row -> row.getLong(1) * 1000)
                    .get(0);
            // A session can set its own clock ahead.
            reached = Math.min(reached, now);
            if (quiet && awaited == null) {
                awaited = new Reading(now, server.binlogEnd());
            }
            quiet = true;
        }
        if (awaited != null && boundary.hasReached(awaited.end())) {
            reached = Math.max(reached, awaited.epochMillis());
            awaited = null;
        }
    }
}
