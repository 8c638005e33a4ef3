package io.hivesync.store;

import io.hivesync.model.HiveName;

/** Keeps one round from flooding the metastore. Each partition costs a folder, a file and a row there. */
public final class PartitionLimit {
    public static final int MOST = 10_000;

    private PartitionLimit() {}

    public static void require(HiveName table, long partitions) throws StoreException {
        if (partitions > MOST) {
            throw StoreException.permanent("One round has rows for more than " + MOST + " partitions of " + table
                    + ". In Table Rules, partition it by a longer time, or by a column with fewer values.");
        }
    }
}
