package io.hivesync.mysql.capture.copy;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.KeylessSnapshot;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the open snapshots of tables without a key. Each one's copy must begin exactly at the snapshot's binlog
 * position. Anywhere else, a change would be both in the snapshot and in the stream, or in neither.
 */
final class OpenSnapshots implements AutoCloseable {
    /** Begins a table's copy at the binlog reader's present position. */
    interface Beginning {
        void begin() throws SQLException, InterruptedException;
    }

    private static final class Open {
        final TableRevision planned;
        final KeylessSnapshot rows;
        final Beginning beginning;
        boolean begun;

        Open(TableRevision planned, KeylessSnapshot rows, Beginning beginning) {
            this.planned = planned;
            this.rows = rows;
            this.beginning = beginning;
        }
    }

    private final BinlogCursor cursor;
    private final BackgroundReads reads;
    private final CopySchedule schedule;
    private final Map<TrackedTable, Open> open = new LinkedHashMap<>();
    private final Lock pinning = new ReentrantLock(true);
    private FilePosition lastChange;

    OpenSnapshots(BinlogCursor cursor, BackgroundReads reads, CopySchedule schedule) {
        this.cursor = cursor;
        this.reads = reads;
        this.schedule = schedule;
        this.lastChange = cursor.boundary();
    }

    int count() {
        return open.size();
    }

    boolean has(TrackedTable table) {
        return open.containsKey(table);
    }

    /** Returns the snapshot with which the table's copy has begun, or null if there is none. */
    @Nullable
    KeylessSnapshot of(TrackedTable table) {
        Open one = open.get(table);
        return one != null && one.begun && one.planned.isCurrent() ? one.rows : null;
    }

    /** Starts to read a snapshot to disk. The schedule counts the table as being read until that ends. */
    void take(TableRevision planned, KeylessSnapshot rows, Beginning beginning) {
        Open one = new Open(planned, rows, beginning);
        open.put(planned.table(), one);
        reads.start(
                () -> {
                    rows.take(pinning);
                    return planned;
                },
                taken -> schedule.readEnded(planned.table()),
                fault -> failed(one, fault));
    }

    private void failed(Open one, TableUnavailable fault) throws IOException {
        TrackedTable table = one.planned.table();
        schedule.readEnded(table);
        if (has(table) && one.planned.isCurrent()) {
            if (one.begun) {
                table.loseTrack();
            }
            schedule.failed(table, fault);
        }
        close(table);
    }

    /** Must be called before each transaction is applied, so that the reader never passes a snapshot's position. */
    void before(BinlogTransaction next) throws SQLException, IOException, InterruptedException {
        if (!open.isEmpty()) {
            pinning.lockInterruptibly();
            pinning.unlock();
            advance();
        }
        lastChange = next.end();
    }

    /** Begins the copies whose position the reader has reached, and closes the snapshots that DDL has made useless. */
    void advance() throws SQLException, IOException, InterruptedException {
        for (Open one : List.copyOf(open.values())) {
            FilePosition position = one.rows.position();
            if (!one.planned.isCurrent()) {
                close(one.planned.table());
            } else if (!one.begun && position != null && cursor.boundary().hasReached(position)) {
                one.begun = position.hasReached(lastChange);
                if (one.begun) {
                    one.beginning.begin();
                } else {
                    close(one.planned.table());
                    schedule.retryLater(one.planned.table());
                }
            }
        }
    }

    void close(TrackedTable table) throws IOException {
        Open one = open.remove(table);
        if (one != null) {
            one.rows.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (TrackedTable table : List.copyOf(open.keySet())) {
            close(table);
        }
    }
}
