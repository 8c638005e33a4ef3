package io.hivesync.store;

import io.hivesync.model.TableId;
import java.util.List;
import java.util.Set;

/**
 * A flow's progress and status, for mirrors and change logs alike.
 *
 * <p>Writers only append, so they never conflict: {@link Progress#combine} and {@link StatusEntry#newest} give the same
 * result in any order. An append that fails may have stored some of its records, each of them whole. The sink records
 * progress after the rows, so a ledger may be behind the tables, and is never ahead of them.
 */
public interface Ledger {
    /** Returns the progress that any writer has stored. What this ledger has returned before may be left out. */
    List<Progress> progress() throws StoreException;

    /** Returns the newest entry of each kind and subject. */
    List<StatusEntry> status() throws StoreException;

    void append(List<Progress> progress, List<StatusEntry> status) throws StoreException;

    /**
     * Replaces many records by few, and removes those of these generations. It loses nothing that another writer appends
     * meanwhile.
     */
    void condense(Set<TableId> without) throws StoreException;
}
