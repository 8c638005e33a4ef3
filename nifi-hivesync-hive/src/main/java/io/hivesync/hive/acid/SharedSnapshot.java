package io.hivesync.hive.acid;

import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;

/** A transaction's snapshot of one table, asked for once however many partitions are read. */
final class SharedSnapshot {
    private final Transaction transaction;
    private final HiveName table;
    private Snapshot current;

    SharedSnapshot(Transaction transaction, HiveName table) throws IOException {
        this.transaction = transaction;
        this.table = table;
        this.current = transaction.snapshot(table);
    }

    Snapshot get() {
        return current;
    }

    /** As {@link Transaction#catchUpWith}. */
    boolean catchUpWith(List<Long> compactions) throws IOException {
        boolean any = transaction.catchUpWith(compactions);
        current = any ? transaction.snapshot(table) : current;
        return any;
    }
}
