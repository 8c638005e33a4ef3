package io.hivesync.hive.acid;

/**
 * Says how much a table or a partition needs compaction.
 *
 * @param deltas the number of folders that a query must read beside the base
 * @param outgrewBase whether they are large enough to be worth rewriting the base
 */
public record DeltaCount(TablePartition place, int deltas, boolean outgrewBase) {}
