package io.hivesync.store;

import java.time.Instant;
import java.util.Set;

/** The partitions of change logs that have rows which nobody has been told of. They outlive the sink. */
public interface OpenPartitions {
    /**
     * A stretch of commit time.
     *
     * @param log as {@link LogId#key}
     */
    record Partition(String log, Instant start, Instant end) {}

    Set<Partition> all() throws StoreException;

    void add(Set<Partition> partitions) throws StoreException;

    /** Follows their announcement. */
    void remove(Set<Partition> partitions) throws StoreException;
}
