package io.hivesync.lake.ledger;

import io.hivesync.lake.table.LakeFormat;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.model.Target;
import io.hivesync.store.StoreException;

/** The flow whose tables a sink writes, and their format. */
public record LakeFlow(String name, String housekeeping, LakeFormat format) {
    public LakeScans scans() {
        return format.scans();
    }

    public StoreException refusalOfExisting(Target target) {
        return StoreException.permanent(
                "The rule existing: true cannot be honoured for " + target.table() + ", because HiveSync writes only "
                        + format.label() + " tables that it has made. Remove it from Table Rules.");
    }

    /** Returns the failure of a step whose table was there a moment ago. */
    public StoreException tableHasGone() {
        return StoreException.retryable("Its " + format.label() + " table has gone.");
    }
}
