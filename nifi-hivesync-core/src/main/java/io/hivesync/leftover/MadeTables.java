package io.hivesync.leftover;

import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.StoreException;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables that a flow has made in one format, as {@link Cleanup} needs them. Only one thread uses it. */
public interface MadeTables {
    /** What a table with the properties of a mirror says of itself. */
    record Owner(String flow, TableId table, Naming naming) {}

    String flow();

    String housekeeping();

    /** Returns a ledger that has given out nothing yet. */
    Ledger ledger();

    Set<String> inHousekeeping() throws StoreException;

    /** Returns nothing for a table that has gone, that cannot be read, or that is of no single source table. */
    Optional<Owner> ownerOf(HiveName table) throws StoreException;

    Optional<String> property(HiveName table, String key) throws StoreException;

    void setProperty(HiveName table, String key, String value) throws StoreException;

    void drop(HiveName table) throws StoreException;

    /** Takes the entries with these subjects out of the list of objects, if the format shows one. */
    void unlist(Collection<String> subjects) throws StoreException;

    /** Looks for each source table's excluded columns. It returns nothing if the table has gone, or is not the flow's. */
    Optional<Finding> find(Demand demand) throws StoreException;

    /** Deletes these held batches, and begins to remove the files of all that were deleted. It returns false if none was ever held. */
    boolean purgeHeld(Map<TableId, Long> upTo) throws StoreException;

    /** Goes on with the purges, and returns the tables that still have old files. */
    Set<HiveName> purging(Instant now) throws StoreException;

    /** Returns whether a failure is of the server or of a stop, so that the other tables would have it too. */
    boolean isOutage(StoreException failure);

    /** Returns whether a failure needs no warning, as when a table is locked or has just gone. */
    boolean passes(StoreException failure);
}
