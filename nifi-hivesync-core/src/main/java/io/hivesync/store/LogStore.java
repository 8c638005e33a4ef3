package io.hivesync.store;

import io.hivesync.model.Batch;
import java.util.List;
import java.util.Optional;

/** A flow's change logs. {@link Destination} says what holds on a failure and on a conflict. */
public interface LogStore {
    /**
     * Creates or alters the log, so that it takes rows of these batches' shapes. It comes before the log's other steps in
     * each round.
     *
     * @return whether the log had to be created
     */
    boolean prepare(LogId log, List<Batch> batches, LogScope scope) throws StoreException;

    /** Returns where a prepared log is. It asks no server. */
    Optional<Location> locate(LogId log);

    /** Returns how much commit time each partition of a prepared log holds, if it is partitioned by that. */
    Optional<LogPeriod> period(LogId log);

    boolean holdsAll(LogId log, List<LogRow> rows) throws StoreException;

    /** Appends, in this order, the rows that the log lacks. It finds those from the log itself, since the ledger may be behind. */
    void append(LogId log, List<LogRow> rows) throws StoreException;

    /** Marks a partition as complete for other programs. Returns empty if the log has no such partition. */
    Optional<ClosedPartition> commit(LogId log, OpenPartitions.Partition partition) throws StoreException;
}
