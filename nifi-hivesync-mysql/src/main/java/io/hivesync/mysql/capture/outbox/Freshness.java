package io.hivesync.mysql.capture.outbox;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.tables.TrackedTable;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Works out the source's time up to which a mirror has been sent everything. A cascade or a due copy holds it back. */
final class Freshness {
    private static final long UNKNOWN = 0;

    private final CascadeLookups lookups;
    private final NavigableMap<Long, Long> timeByTransaction = new TreeMap<>();

    Freshness(CascadeLookups lookups) {
        this.lookups = lookups;
    }

    /** Takes how far the binlog has been read, and returns each table's time in epoch milliseconds, or 0 if it has none. */
    ToLongFunction<TrackedTable> at(Sequence lastTransaction, long sourceTime) {
        timeByTransaction.put(lastTransaction.transaction(), sourceTime);
        Map<TableName, Long> causes = lookups.oldestCauses();
        long oldest = causes.values().stream().min(Long::compare).orElse(Long.MAX_VALUE);
        Long needed = timeByTransaction.lowerKey(oldest);
        if (needed != null) {
            timeByTransaction.headMap(needed).clear();
        }
        return table -> {
            Map.Entry<Long, Long> before =
                    timeByTransaction.lowerEntry(causes.getOrDefault(table.name(), Long.MAX_VALUE));
            return table.wantsCopy() || before == null ? UNKNOWN : before.getValue();
        };
    }
}
