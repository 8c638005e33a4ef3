package io.hivesync.mysql.capture.outbox;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A flag that a table keeps until the binlog reader has passed some position. Only the flag is stored, so after a restart it lasts
 * until the reader has reached the end that the binlog had then.
 */
public final class ExpiringFlag {
    private final Flag flag;
    private final BinlogCursor cursor;
    private final Map<TrackedTable, FilePosition> until = new HashMap<>();

    public ExpiringFlag(Flag flag, TrackedTables tables, BinlogCursor cursor) {
        this.flag = flag;
        this.cursor = cursor;
        tables.all().stream().filter(table -> table.has(flag)).forEach(table -> until.put(table, cursor.firstEnd()));
    }

    public void set(TrackedTable table, FilePosition end) {
        table.set(flag);
        until.merge(table, end, (one, other) -> one.hasReached(other) ? one : other);
    }

    public boolean isSet(@Nullable TrackedTable table) {
        expire();
        return until.containsKey(table);
    }

    public boolean isSetOnAny() {
        expire();
        return !until.isEmpty();
    }

    /** Clears the flags that have expired, so that they are not stored. */
    public void expire() {
        until.entrySet().removeIf(entry -> {
            boolean passed = cursor.boundary().hasReached(entry.getValue());
            if (passed) {
                entry.getKey().clear(flag);
            }
            return passed;
        });
    }
}
