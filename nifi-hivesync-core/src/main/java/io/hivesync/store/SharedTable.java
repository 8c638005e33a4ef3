package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A mirror that stays under its name while lives come and go: that of shards, or one that the user made. Its columns match theirs by
 * name. Each step can be repeated, and each is safe beside another writer's.
 */
public interface SharedTable {
    /**
     * The rows of a life's source table that are older than the floor, whichever life wrote them.
     *
     * @param life if it is dropped, the rows are kept in another table
     */
    record Purge(Progress life, Sequence floor) {}

    /** False also for a user's table that has not yet been adopted. */
    boolean exists() throws StoreException;

    /** Creates or adopts the table. */
    void create(List<MergePlan> plans) throws StoreException;

    /**
     * Takes on the plans' shapes, and then does as {@link MirrorStore#merge} for all of them, their tombstones included.
     *
     * @return the lives whose older rows cannot be brought into their new shape, and so must be copied again
     */
    Set<TableId> merge(List<MergePlan> plans) throws StoreException;

    void purge(List<Purge> purges) throws StoreException;

    /** That of its TIMESTAMP values, as last seen; empty where it has none. */
    Optional<ZoneId> zone();

    default boolean canTake(ZoneId zone) {
        return true;
    }

    /** Has rows written in the sink's zone from now on. Those that it has must be copied again. */
    void convert() throws StoreException;
}
