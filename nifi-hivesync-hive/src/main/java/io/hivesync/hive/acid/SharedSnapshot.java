package io.hivesync.hive.acid;

import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;

/** A transaction's snapshot of one table, asked for once however many partitions are read. */
final class SharedSnapshot {
    private final AcidTransaction transaction;
    private final HiveName table;
    private AcidSnapshot current;

    SharedSnapshot(AcidTransaction transaction, HiveName table) throws IOException {
        this.transaction = transaction;
        this.table = table;
        this.current = transaction.snapshot(table);
    }

    AcidSnapshot get() {
        return current;
    }

    /** As {@link AcidTransaction#catchUpWith}. */
    boolean catchUpWith(List<Long> compactions) throws IOException {
        boolean any = transaction.catchUpWith(compactions);
        current = any ? transaction.snapshot(table) : current;
        return any;
    }
}
