package io.hivesync.mysql.capture.outbox;

import io.hivesync.model.Sequence;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where capture stands in the binlog, as a position, as a count of transactions, and as the source's time. */
public final class BinlogCursor {
    private static final Duration CLOCK_READINGS = Duration.ofSeconds(1);

    /** What the server's clock showed just before its binlog was seen to end at this position. */
    private record ClockReading(long epochMillis, FilePosition end) {}

    private final SourceServer server;
    private final TransactionReader reader;
    private final Alarm nextClockReading;
    private final long epoch;
    private final FilePosition firstEnd;
    private long transaction;
    private String unfinished;
    private long commitTime;
    private long sourceTime;
    private boolean quiet = true;
    private @Nullable ClockReading awaited;

    public BinlogCursor(SourceServer server, TransactionReader reader, CaptureState start, Clock clock)
            throws SQLException {
        this.server = server;
        this.reader = reader;
        this.nextClockReading = new Alarm(clock);
        this.epoch = start.epoch();
        this.firstEnd = server.binlogEnd();
        this.transaction = start.transaction();
        this.unfinished = start.landmarks().unfinished();
    }

    /** Returns the position before the transaction that is being applied, or between two if none is. */
    public Position position() {
        return reader.position();
    }

    /** Returns the file and offset of {@link #position}, without the cost of printing its GTIDs. */
    public FilePosition boundary() {
        return reader.boundary();
    }

    /** Returns where the binlog ended when this run began. */
    FilePosition firstEnd() {
        return firstEnd;
    }

    /** Tells whether an earlier run may have got further than this. One that crashed can have sent more than its state shows. */
    public boolean mayRepeatEarlierRun() {
        return !boundary().hasReached(firstEnd);
    }

    Position positionAfter() {
        return reader.positionAfter();
    }

    /** Returns the sequence of the last transaction that was read to its end. */
    public Sequence lastTransaction() {
        return new Sequence(epoch, transaction, 0);
    }

    public Sequence nextTransaction() {
        return new Sequence(epoch, transaction + 1, 0);
    }

    /** Returns when the transaction that is being applied was committed, in epoch milliseconds. */
    public long commitTime() {
        return commitTime;
    }

    /** Returns the source's time up to which all changes have been read, in epoch milliseconds. */
    public long sourceTime() {
        return sourceTime;
    }

    public Landmarks landmarks() {
        Landmarks now = reader.landmarks();
        return unfinished.isEmpty() ? now : new Landmarks(now.file(), now.began(), unfinished);
    }

    /**
     * Starts on a transaction, and returns whether a number was skipped for it. That happens when the last run sent
     * part of a transaction, and after a failover a different one comes first. It must not get the same sequences.
     */
    public boolean begin(BinlogTransaction next) {
        boolean skips =
                !unfinished.isEmpty() && !unfinished.equals(reader.landmarks().unfinished());
        transaction += skips ? 1 : 0;
        unfinished = "";
        commitTime = next.epochMillis();
        return skips;
    }

    /** Moves past the transaction, all of whose changes have been added to their tables. */
    public void finish() throws IOException {
        reader.finish();
        transaction++;
        sourceTime = Math.max(sourceTime, commitTime);
        quiet = false;
    }

    /**
     * Moves the source's time on by the server's own clock while no transactions come. That clock is ignored while they
     * do, since the clock of a lagging replica is ahead of the transactions that it applies.
     */
    public void advanceSourceTime() throws SQLException {
        if (nextClockReading.every(CLOCK_READINGS)) {
            long now = server.ask("SELECT UNIX_TIMESTAMP()", row -> row.getLong(1) * 1000)
                    .get(0);
            // A session can set its own clock ahead, and with it the time of its transactions.
            sourceTime = Math.min(sourceTime, now);
            if (quiet && awaited == null) {
                awaited = new ClockReading(now, server.binlogEnd());
            }
            quiet = true;
        }
        if (awaited != null && boundary().hasReached(awaited.end())) {
            sourceTime = Math.max(sourceTime, awaited.epochMillis());
            awaited = null;
        }
    }
}
