package io.hivesync.store;

import io.hivesync.model.Batch;
import io.hivesync.model.TableId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The steps that write change logs. Each can be repeated. */
public interface LogStore {
    /** As {@link MirrorStore#loadProgress}. */
    List<Progress> loadProgress() throws StoreException;

    void record(List<Progress> progress) throws StoreException;

    /** Tidies the stored progress, and removes that of these lives. */
    void condense(Set<TableId> without) throws StoreException;

    /**
     * Has the log take rows of these batches' shapes.
     *
     * @return whether it had to be made
     */
    boolean prepare(LogId log, List<Batch> batches) throws StoreException;

    /** How much commit time each partition of a prepared log holds. Empty where its partitions do not go by that. */
    Optional<Duration> period(LogId log);

    boolean holdsAll(LogId log, List<LogRow> rows) throws StoreException;

    /** Adds, in this order, the rows that the log lacks. The log itself says which those are, so no bookkeeping can be behind. */
    void append(LogId log, List<LogRow> rows) throws StoreException;
}
