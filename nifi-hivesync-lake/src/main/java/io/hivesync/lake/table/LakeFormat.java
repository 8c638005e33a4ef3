package io.hivesync.lake.table;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.model.HiveName;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables of one format, as one flow reads and writes them. Any thread may use it, and it connects when it is first used. */
public interface LakeFormat {
    /** Returns the format's name, for messages. */
    String label();

    LakeScans scans();

    /** Returns how the columns of new tables are named. */
    ColumnNaming naming() throws StoreException;

    /** Returns how new tables name the folders of their partitions, unless the format keeps the values apart from those names. */
    default Optional<PartitionSpelling> partitionValues() throws StoreException {
        return Optional.empty();
    }

    /** Returns a handle of its own on the table, or what the step gives if the name is that of a table which it cannot write. */
    Optional<LakeTable> find(HiveName name, LakeCalls.Call<Optional<LakeTable>> ofOtherFormat) throws StoreException;

    /** Refuses a table of another format. */
    default Optional<LakeTable> find(HiveName name) throws StoreException {
        return find(name, () -> {
            throw StoreException.permanent(
                    "The table " + name + " is no " + label() + " table of HiveSync, so it is left alone."
                            + " Give this flow a Table Prefix, a Target Database or a Housekeeping Database of its own.");
        });
    }

    default Optional<LakeTable> findIfOfFormat(HiveName name) throws StoreException {
        return find(name, Optional::empty);
    }

    /** Creates a table, and fails if another writer has created it first. */
    LakeTable create(HiveName name, TableUse use, TableShape shape, Map<String, String> properties)
            throws StoreException;

    /** Lists a database's tables, which may be of any format. */
    Set<String> tablesIn(String database) throws StoreException;

    /** Does the upkeep that is due for the tables which it was told to {@link LakeTable#attend}. */
    void lookAfter() throws StoreException;

    /** Returns how long replaced files stay, for the queries that are still reading them. */
    Duration fileRetention();

    /** Returns the zone in which no commit may span two days, if the format marks the end of each. */
    Optional<ZoneId> dayZone();

    /** Looks for a table that cannot exist, which needs the catalog and no right to write. */
    default Check verify(String address) {
        String step = "Reach the catalog";
        try {
            findIfOfFormat(new HiveName("default", "hivesync").unique());
            return Check.passed(step, address + " answers.");
        } catch (StoreException e) {
            return Check.failed(step, String.valueOf(e.getMessage()));
        }
    }
}
