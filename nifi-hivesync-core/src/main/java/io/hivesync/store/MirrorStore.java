package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The rows of a flow's mirrors, and their tombstones. {@link Destination} says what holds on a failure and on a conflict.
 *
 * <p>Changes become visible in two steps, {@link #prepare} and a commit. The generation of a new copy takes commits too,
 * but readers see it only once {@link MirrorCatalog#show} gives it the table's name.
 */
public interface MirrorStore {
    /**
     * The changes of a round, which no reader sees yet.
     *
     * <p>A commit gives the table the plan's newest shape, unless it has a newer one, and then applies the rows. With a
     * key, a change applies if it is newer than the row, than its key's tombstone and than the SETTLED tombstone. A row
     * that is older than its key's tombstone is deleted. Without a key, each REMOVED tombstone cancels the oldest of the
     * equal rows that were ever added. {@link RowEdits} works this out for a store that reads rows itself. Whoever stores a
     * REMOVED tombstone stores with it an ADDED one for the row that it cancels, so that no repeat cancels a second row.
     */
    interface Commits {
        /** Gives the table its plan's newest shape ahead of the rows, so that it can be committed with others. */
        void reshape(TableId generation) throws StoreException;

        /**
         * Commits one table's rows, with all their pieces, so that a reader sees all or none. Only the empty table of a
         * TRUNCATE may show before. The tombstones are stored before the rows or with them, and never after them.
         * Stored tombstones of a later cut would remove rows too early, so a store that writes them ahead then commits
         * nothing, and throws {@link StoreException#overtaken}.
         */
        void commit(TableId generation) throws StoreException;

        /**
         * Commits as many of these tables as it can in one commit, and returns them. A reader sees the changes of all of
         * those or of none. It leaves out a table that it would have to wait for or that fails, and the caller then
         * commits that one alone. Without consent to that, it commits nothing. A format with no commit across tables returns none. It throws if it cannot tell
         * which table is at fault.
         */
        Set<TableId> commitTogether(List<TableId> generations, Consent consent) throws StoreException;
    }

    /** Decides whether a commit of several tables goes on without some of them. */
    interface Consent {
        /** Takes the failure of each. That of a table which another writer has locked is {@link StoreException#locked}. */
        boolean leaveOut(Map<TableId, StoreException> failures) throws StoreException;
    }

    MirrorCatalog catalog();

    HeldBatches held();

    /** Returns the table of a target that is no {@link Target.Mirror} and no change log. */
    SharedTable shared(Target target);

    KeptTable kept(Target target);

    /**
     * Takes one plan for each of some tables that exist. It may store ahead whatever readers cannot see, such as tombstones
     * or data files. Changes that are never committed come again in a later round.
     */
    Commits prepare(Collection<MergePlan> plans) throws StoreException;

    /**
     * Reads the committed rows that a cascade may change, from one state of a table that exists. It first gives the table the
     * newest of these shapes, as a commit would. Each row comes as an insert with its sequence, and rows that hold other values
     * may come too.
     *
     * @return empty if the table lacks one of the columns, or if the rows exceed a limit of {@link ChildSearch}
     */
    Optional<List<MergePlan.Shaped>> children(TableId generation, List<TableDefinition> shapes, ChildSearch search)
            throws StoreException;

    /** Deletes the rows that are older than the floor, as after a TRUNCATE or a new copy. */
    void purge(TableId generation, Sequence floor) throws StoreException;

    /** Stores SETTLED tombstones. From then on, no change up to their sequences applies. */
    void settle(List<Tombstone> settled) throws StoreException;

    /**
     * Deletes the tombstones that a SETTLED one covers. An ADDED one stays for as long as the REMOVED one that cancels it.
     *
     * @return the {@link TableId#key}s of at least those tables that still have other tombstones than SETTLED ones
     */
    Set<String> sweep() throws StoreException;

    /** Deletes all tombstones of these generations, whose tables have been dropped. */
    void discard(Set<TableId> generations) throws StoreException;
}
