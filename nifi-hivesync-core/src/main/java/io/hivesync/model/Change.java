package io.hivesync.model;

import org.jspecify.annotations.Nullable;

/**
 * One row written or removed. Unless it is for a change log, an update never changes the row's key: that is a delete and an insert.
 *
 * @param entry null unless it is for a change log
 */
public record Change(
        Operation operation,
        Sequence sequence,
        Row row,
        @Nullable LogEntry entry) {
    private static final int OVERHEAD_PER_ENTRY = 200;

    public Change(Operation operation, Sequence sequence, Row row) {
        this(operation, sequence, row, null);
    }

    public static Change logged(Sequence sequence, Row row, LogEntry entry) {
        return new Change(entry.kind().operation(), sequence, row, entry);
    }

    /** Returns an upper estimate of the heap that the change holds. */
    public long heapBytes() {
        return row.heapBytes()
                + (entry == null
                        ? 0
                        : OVERHEAD_PER_ENTRY
                                + 2L * (entry.old().length() + entry.oldKey().length()));
    }
}
