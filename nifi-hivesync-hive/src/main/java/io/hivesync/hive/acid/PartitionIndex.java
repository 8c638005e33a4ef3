package io.hivesync.hive.acid;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a table's partitions and the key ranges of each, so that a merge neither lists nor opens the others. It is valid until
 * another writer writes to the table. A compaction does not invalidate it, since that adds no key.
 *
 * @param lastWrite the table's newest write id when it was made
 */
record PartitionIndex(long lastWrite, Map<List<String>, Entry> entries) implements FileCache.Sized {
    static final PartitionIndex NONE = new PartitionIndex(-1, Map.of());
    private static final int BYTES_PER_ENTRY = 600;
    private static final int BYTES_PER_STRIPE = 800;

    /** @param stripes the column ranges of each stripe, or null until they have been read */
    record Entry(String location, @Nullable List<Map<Integer, ColumnRange>> stripes) {
        boolean mayHold(KeySearch keys) {
            return stripes == null || stripes.stream().anyMatch(keys::mayBeIn);
        }

        boolean mayHave(int column, Predicate<@Nullable Object> outlier) {
            return stripes == null
                    || stripes.stream().anyMatch(ranges -> ColumnRange.mayHave(ranges.get(column), outlier));
        }
    }

    record Of(String scope) implements FileCache.Key<PartitionIndex> {}

    /** Returns the newest write id, or that of {@link #NONE} while a write is under way. */
    static long lastWriteOf(ValidWriteIdList writes) {
        return writes.getMinOpenWriteId() == null ? writes.getHighWatermark() : NONE.lastWrite;
    }

    boolean holdsAt(long write) {
        return write >= 0 && write == lastWrite;
    }

    @Override
    public long heapBytes() {
        return entries.values().stream()
                .mapToLong(entry ->
                        BYTES_PER_ENTRY + (entry.stripes == null ? 0L : (long) BYTES_PER_STRIPE * entry.stripes.size()))
                .sum();
    }
}
