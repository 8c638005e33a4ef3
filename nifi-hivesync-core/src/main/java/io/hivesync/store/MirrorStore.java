package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The steps of a write path. Each can be repeated, and each is safe beside another writer's. */
public interface MirrorStore {
    /** Every progress record that any writer has stored. Those that an earlier call gave may be left out. */
    List<Progress> loadProgress() throws StoreException;

    void record(List<Progress> progress) throws StoreException;

    boolean exists(Progress life) throws StoreException;

    /**
     * Creates a table that has had these shapes, oldest first: under its own name if it is the lineage's current life and the
     * name is free, else aside.
     *
     * @param predecessors the lives that have had its name, newest first. It takes its zone from the first that has a table.
     */
    void create(Progress life, List<TableDefinition> definitions, NameHistory lineage, List<Progress> predecessors)
            throws StoreException;

    /** Gives the table the newest of these shapes, unless it has that or a newer one. */
    void reshape(TableId table, List<TableDefinition> definitions) throws StoreException;

    /**
     * Gives the table's name to the lineage's current life, and moves any other aside.
     *
     * @return false, with nothing done, where another writer is ahead of this one
     */
    boolean arrange(NameHistory lineage) throws StoreException;

    /** Stores tombstones, except those of keyless tables that a SETTLED one already covers. */
    void write(List<Tombstone> tombstones) throws StoreException;

    /** Comes before a round's merges. A store that cannot commit rows and tombstones together writes the tombstones here. */
    void announce(Collection<MergePlan> plans) throws StoreException;

    /**
     * Brings the plan's rows into line with the stored tombstones and its own, which are stored too by the time it ends.
     *
     * <p>With a key: a change applies if it is newer than the row, its key's tombstone and the SETTLED one, and a row
     * older than its key's tombstone is deleted. Without: of the rows ever ADDED with the same values, the oldest are
     * absent, one for each REMOVED. A row that is present counts as ADDED.
     */
    void merge(MergePlan plan) throws StoreException;

    /**
     * Does as {@link #merge} for as many of these small plans as the store can take in one step, and returns their tables. The others
     * are merged one by one afterwards, which is also where any fault shows.
     */
    default Set<TableId> mergeTogether(List<MergePlan> plans) {
        return Set.of();
    }

    /** Deletes the rows older than the floor. */
    void purge(TableId table, Sequence floor) throws StoreException;

    /** Whether the life's table has its times in a zone that the user wants changed. It asks nothing of the store. */
    default boolean awaitsConversion(TableId table) {
        return false;
    }

    /** The table of a target that does not own one. */
    SharedTable standing(Target target) throws StoreException;

    /** Drops the tables of these lives, where they stand aside. */
    void dropAside(Set<TableId> tables) throws StoreException;

    /** Removes the progress of these lives, and their tombstones. In a {@link SharedTable} those must still stop late rows. */
    void discard(Set<TableId> tables) throws StoreException;

    /**
     * Deletes the tombstones that a SETTLED one covers, and returns the keys of the tables that still have others. An ADDED one stays
     * for as long as the REMOVED one that cancels it, so a row whose values keep recurring leaves none behind either.
     */
    Set<String> sweep() throws StoreException;
}
