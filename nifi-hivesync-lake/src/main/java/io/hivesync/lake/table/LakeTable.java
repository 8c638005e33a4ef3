package io.hivesync.lake.table;

import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/** A handle on one table. Its changes take turns, so that upkeep never makes a long commit start again. */
public interface LakeTable {
    /** Builds a commit. It runs again, on a new draft, if another writer has committed first. */
    interface Change<T> {
        T make(TableDraft draft) throws StoreException, IOException;
    }

    /** The removal of the files that a table no longer used at some moment. */
    interface Purge {
        /** Deletes those that can go, and returns whether none is left. */
        boolean finish(Instant now) throws StoreException;
    }

    HiveName name();

    LakeCalls calls();

    /** Returns the table as it was when this handle last read or changed it. It asks no server. */
    TableState seen();

    /** Returns the table as it is now. It throws if the table has lost its name. */
    TableState read() throws StoreException;

    /** Commits all that the change does, or nothing. If this throws, the commit may still have happened. */
    <T> T change(Change<T> change) throws StoreException;

    /** Completes what a writer that died may have left undone. Only a writer calls it, on a handle that it has just found. */
    default void recover() throws StoreException {}

    /** Has the format's upkeep look after the table, which has just been written. */
    void attend();

    /** Rewrites the files at these locations with each row edited. It passes over one that has been replaced meanwhile. */
    void rewrite(Set<String> locations, Function<Schema, Consumer<StructLike>> editor) throws StoreException;

    /** Begins to remove the table's whole history. The cause is the same when a restart has the work begun again. */
    Purge purge(String cause) throws StoreException;

    void rename(HiveName to) throws StoreException;

    /** Drops the table with its files. */
    void drop() throws StoreException;
}
