package io.hivesync.leftover;

import io.hivesync.store.StoreException;
import java.util.Set;

/** What one table has of some excluded columns, and the steps that take that out. They are called in this order. */
public interface Finding {
    /** Returns the source's names of the columns that it has or has had. */
    Set<String> columns();

    /** Returns the columns by which its files are arranged, and which therefore cannot be cleared. */
    Set<String> arranging();

    /** Returns whether the sink has yet to take one of the columns out of the table's shape. */
    boolean isEarly();

    /** Reads the rows. */
    boolean hasValues() throws StoreException;

    /** Takes out or masks the values that were found, and returns false if it had to leave some for later. */
    boolean erase(PastMasks.Keys keys) throws StoreException;

    /** Begins to remove the files that may still have the values. {@link MadeTables#purging} follows that. */
    void purge() throws StoreException;
}
