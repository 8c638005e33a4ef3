package io.hivesync.order;

import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;

/** How a sink has a table copied again. */
@FunctionalInterface
public interface RepairRequests {
    /**
     * Given in place of a batch's number, this asks for a copy into a new generation. The user wants that copy, so no
     * limit on automatic copies applies.
     */
    long ANEW = Long.MAX_VALUE;

    /** Asks for a copy that begins after the batch with this number was made. Asking twice gives one copy. */
    void request(Progress generation, long afterBatch, String reason) throws StoreException;
}
