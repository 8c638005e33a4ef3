package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A mirror that keeps its table while generations come and go: the table of some shards, or one that the user made. Its
 * columns match the source's by name. {@link Destination} says what holds on a failure and on a conflict.
 */
public interface SharedTable {
    /**
     * The rows of a generation's source table that are older than the floor, whichever generation wrote them.
     *
     * @param generation if it is dropped, the rows are kept in another table
     */
    record Purge(Progress generation, Sequence floor) {}

    /** Returns false also for a user's table that has not yet been adopted. */
    boolean exists() throws StoreException;

    /** Creates or adopts the table. */
    void create(List<MergePlan> plans) throws StoreException;

    /**
     * Takes on the plans' shapes, and commits their rows and tombstones by the rules of {@link MirrorStore.Commits}.
     *
     * @return the generations whose older rows cannot be brought into their new shape, and so must be copied again
     */
    Set<TableId> merge(List<MergePlan> plans) throws StoreException;

    void purge(List<Purge> purges) throws StoreException;

    /** Returns the zone of its TIMESTAMP values as last seen, or empty if it has none. It asks no server. */
    Optional<ZoneId> zone();

    default boolean canTake(ZoneId zone) {
        return true;
    }

    /** Writes rows in the sink's zone from now on. The caller has the present rows copied again. */
    void convert() throws StoreException;
}
