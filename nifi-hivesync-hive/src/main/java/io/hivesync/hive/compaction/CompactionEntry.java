package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.TablePartition;

/**
 * One compaction that Hive has queued, is running or has ended.
 *
 * @param order a number that is greater for a later request
 * @param error the cause of a failure, which Hive shows only from version 4 on
 */
record CompactionEntry(TablePartition place, long order, String state, String error) {
    static final String WAITING = "initiated";
    static final String UNCLEANED = "ready for cleaning";

    boolean isOutstanding() {
        return state.equals(WAITING) || state.equals("working");
    }

    boolean isUnfinished() {
        return isOutstanding() || state.equals(UNCLEANED);
    }

    boolean hasFailed() {
        // Hive 4 also refuses where it finds nothing to do.
        return state.equals("failed")
                || (state.equals("refused") && !error.contains("None of the compaction thresholds"));
    }
}
