package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.List;

/** Carries the requests of {@link Compactions} to Hive's compactor. */
interface Compactor {
    String NO_AUTO_COMPACTION = "no_auto_compaction";

    /** Lists the compactions of all tables that Hive knows of. */
    List<Entry> list() throws StoreException;

    /** Whether {@code no_auto_compaction} is true for the table. A database's setting overrides the table's, as it does in Hive 4. */
    boolean isForbidden(HiveName table) throws StoreException;

    void request(DeltaCount count) throws StoreException;

    /**
     * One compaction that Hive has queued, is running or has ended.
     *
     * @param order a number that is greater for a later request
     * @param error the cause of a failure, which Hive shows only from version 4 on
     */
    record Entry(TablePartition place, long order, boolean major, String state, String error) {
        static final String WAITING = "initiated";
        static final String UNCLEANED = "ready for cleaning";

        boolean isOutstanding() {
            return state.equals(WAITING) || state.equals("working");
        }

        boolean isUnfinished() {
            return isOutstanding() || state.equals(UNCLEANED);
        }

        boolean hasFailed() {
            return state.equals("failed") || (state.equals("refused") && !wasNeedless());
        }

        boolean hasSucceeded() {
            return state.equals("succeeded") || state.equals(UNCLEANED) || wasNeedless();
        }

        // Hive 4 also refuses where it finds nothing to do.
        private boolean wasNeedless() {
            return state.equals("refused") && error.contains("None of the compaction thresholds");
        }
    }
}
