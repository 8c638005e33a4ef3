package io.hivesync.store;

import java.time.Instant;
import java.util.Set;

/**
 * The partitions of change logs that have rows and have not been announced since. They are stored, and so outlast a
 * restart.
 */
public interface OpenPartitions {
    /**
     * A period of commit time in one log.
     *
     * @param log as {@link LogId#key}
     */
    record Partition(String log, Instant start, Instant end) {}

    Set<Partition> all() throws StoreException;

    void add(Set<Partition> partitions) throws StoreException;

    /** Call it after they have been announced. */
    void remove(Set<Partition> partitions) throws StoreException;
}
