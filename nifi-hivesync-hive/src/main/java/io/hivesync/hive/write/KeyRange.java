package io.hivesync.hive.write;

import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.store.MergePlan;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The integer keys that a MERGE concerns, by which Hive skips the rest of the table. */
record KeyRange(MirrorLayout.Slot column, long least, long greatest) {
    // With no column statistics, Hive expects any range to hold one row, and loads all that it does hold into memory.
    private static final long WIDEST = 500_000;

    /** Returns null unless the key is one integer, and the rows' keys lie close together. */
    static @Nullable KeyRange of(MirrorLayout layout, List<MergePlan.Shaped> rows) {
        if (layout.hasKeyColumn()
                || layout.key().size() > 1
                || !layout.key().get(0).type().endsWith("INT")) {
            return null;
        }
        LongSummaryStatistics keys = new LongSummaryStatistics();
        for (MergePlan.Shaped row : rows) {
            if (!(row.change().row().get(row.definition().key().get(0)) instanceof Number key)) {
                return null;
            }
            keys.accept(key.longValue());
        }
        // A width that overflows is negative. Hive has no literal for the least BIGINT.
        long width = keys.getMax() - keys.getMin();
        return width > 0 && width <= WIDEST && keys.getMin() != Long.MIN_VALUE
                ? new KeyRange(layout.key().get(0), keys.getMin(), keys.getMax())
                : null;
    }

    /** Returns the condition that the row of this alias is in the range. */
    String holds(String row) {
        String key = row + "." + column.quoted();
        return key + " >= " + least + " AND " + key + " <= " + greatest;
    }
}
