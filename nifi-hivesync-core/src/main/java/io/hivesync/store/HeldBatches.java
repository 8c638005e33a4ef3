package io.hivesync.store;

import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import java.util.List;
import java.util.Map;

/**
 * The batches that wait for their cut. They are stored durably, where every writer can read them, and no reader of a mirror
 * sees them. {@link Destination} says what holds on a failure.
 */
public interface HeldBatches {
    /** Returns the name of the table that holds them. */
    static HiveName nameIn(String housekeeping) {
        return new HiveName(housekeeping, "held");
    }

    /**
     * A held batch.
     *
     * @param header the batch without its changes, but with their tally
     * @param heapBytes what its changes take once they are read
     * @param address means something only to the store
     */
    record Entry(Batch header, long heapBytes, String address) {}

    /** A batch that is added twice may be listed twice. One that is listed can be read whole. */
    void add(List<Batch> batches) throws StoreException;

    /** Lists at least those batches of each generation whose numbers are above the given one. */
    List<Entry> list(Map<TableId, Long> after) throws StoreException;

    /** Returns them in the same order. It throws a retryable exception if another writer has discarded one of them. */
    List<Batch> read(List<Entry> entries) throws StoreException;

    /** Deletes each generation's batches up to the given number. */
    void discard(Map<TableId, Long> upTo) throws StoreException;
}
