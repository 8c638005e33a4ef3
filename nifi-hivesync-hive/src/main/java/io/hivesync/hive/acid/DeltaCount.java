package io.hivesync.hive.acid;

import io.hivesync.model.HiveName;

/**
 * Says how much a table or a partition needs compaction.
 *
 * @param deltas the number of folders that a query must read beside the base
 * @param outgrewBase whether they are large enough to be worth rewriting the base
 */
public record DeltaCount(TablePartition place, int deltas, boolean outgrewBase) {

    public DeltaCount(HiveName table, int deltas, boolean outgrewBase) {
        this(new TablePartition(table, ""), deltas, outgrewBase);
    }

    DeltaCount of(String partition) {
        return new DeltaCount(new TablePartition(place.table(), partition), deltas, outgrewBase);
    }
}
