package io.hivesync.lake.ledger;

import io.hivesync.store.BatchCodec;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.Ledger;
import io.hivesync.store.StoreException;

/** The housekeeping tables of one flow. Its ledgers share them, so that their commits take turns and do not conflict. */
public final class Housekeeping {

    private final HousekeepingTable progress;
    private final HousekeepingTable held;
    private final StatusTable status;

    public Housekeeping(LakeFlow flow) {

        this.progress = new HousekeepingTable(flow, "progress", LakeLedger.COLUMNS);
        this.held = new HousekeepingTable(
                flow, HeldBatches.nameIn(flow.housekeeping()).table(), LakeHeld.COLUMNS);
        this.status = new StatusTable(flow, new LakeLedger(progress, () -> {}));
    }

    public Ledger ledger() {
        return new LakeLedger(progress, status::outdate);
    }

    public HeldBatches held(BatchCodec codec) {
        return new LakeHeld(held, codec);
    }

    /** Brings the table {@code tables} up to date, if this flow has recorded anything since. */
    public void showStatus() throws StoreException {
        status.refresh();
    }
}
