package io.hivesync.store;

import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The tables of {@link Target.Mirror}s, one for each generation, and the names that readers find them under. It changes no
 * table that the flow does not own: where one is in the way, it throws a permanent exception.
 */
public interface MirrorCatalog {
    /** Forgets which tables it has seen to be absent, since another writer may have created them. */
    void refresh();

    /** Looks for the generation's table under every name that it has had. */
    boolean exists(Progress generation) throws StoreException;

    /**
     * Creates a table that has had these shapes, oldest first. It is visible at once only if it is the history's current
     * generation and the name is free.
     *
     * @param predecessors the generations that have had its name, newest first. It takes its time zone from the first of
     *     them that has a table.
     */
    void create(Progress generation, List<TableDefinition> shapes, NameHistory history, List<Progress> predecessors)
            throws StoreException;

    /**
     * Makes the history's current generation visible under the name, and sets aside any other that has it.
     *
     * @return false, with nothing done, if the tables show that another writer knows a newer history
     */
    boolean show(NameHistory history) throws StoreException;

    /** Returns where the generation's table was last seen. It asks no server. */
    Optional<Location> locate(TableId generation);

    /** Drops the tables of these generations, if they are set aside. */
    void drop(Set<TableId> generations) throws StoreException;

    /** Looks at the table that has a name, and refuses one that is not the flow's. */
    interface NameCheck<T> {
        T run() throws StoreException;
    }

    /**
     * Returns what the check has found, or nothing if a new copy must gather aside because someone else's table has its name. Refusing
     * it would lose its rows, and the mirror would stay away after the name is free. A table that was never mirrored is refused
     * instead, so that nothing is made for it.
     */
    static <T> Optional<T> unlessTaken(NameHistory history, NameCheck<T> check) throws StoreException {
        try {
            return Optional.of(check.run());
        } catch (StoreException e) {
            if (!e.isPermanent() || history.generations().size() == 1) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
