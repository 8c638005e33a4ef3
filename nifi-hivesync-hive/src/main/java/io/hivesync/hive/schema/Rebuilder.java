package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Writes a mirror table anew from its own rows, beside the old one, and then gives it the old one's name. Of two writers
 * that try at once, only one can move the old table away.
 */
public record Rebuilder(HiveSession hive, TableMaker maker, String housekeeping) {
    /** This begins the name of each table that a rebuild keeps while it lasts. */
    static final String PREFIX = "rebuild_";

    private static final String HOME = "hivesync.rebuilt.as";

    /** Gives the table its next layout and this owner. */
    MirrorTable rebuild(MirrorTable found, Ownership owner) throws StoreException {
        found.requireUnchanged(hive);
        MirrorTable old = found.setProperties(hive, Map.of(HOME, found.name().toString()));
        MirrorLayout layout = found.next().tidied();
        try {
            return rebuildIn(housekeeping, old, owner, layout);
        } catch (StoreException e) {
            if (!HiveFault.of(e).meansDatabasesAreApart()) {
                throw e;
            }
            return rebuildIn(old.name().database(), old, owner, layout);
        }
    }

    private MirrorTable rebuildIn(String database, MirrorTable old, Ownership owner, MirrorLayout layout)
            throws StoreException {
        TableId id = owner.table();
        // A folder of its own lies in the housekeeping database, and no rename moves it.
        HiveName draft = new HiveName(
                owner.ownFolder() ? housekeeping : database,
                drafts(id) + Digests.hex(UUID.randomUUID().toString(), 8));
        maker.create(draft, owner, layout);
        try {
            String rows = RebuildQuery.of(old, layout, hive.dialect());
            hive.write("INSERT INTO " + draft.quoted() + layout.partitionClause() + " " + rows, layout.writeSettings());
            old.requireUnchanged(hive);
            hive.ddl().renameWhenUnread(old.name(), new HiveName(database, retired(id) + old.version()));
        } catch (StoreException e) {
            hive.ddl().drop(draft);
            throw e;
        }
        hive.ddl().rename(draft, old.name());
        // Drafts are dropped first, because no other writer can put its draft in place while the retired table exists.
        hive.ddl().dropAll(draft.database(), drafts(id));
        hive.ddl().dropAll(database, retired(id));
        return MirrorTable.readBack(hive, old.name(), id);
    }

    /** Puts back a table whose rebuild was cut off between its two renames. */
    public Optional<MirrorTable> recover(TableId id, Collection<String> databases) throws StoreException {
        MirrorTable newest = null;
        for (String database : databases) {
            for (HiveName name : hive.ddl().tablesStartingWith(database, retired(id))) {
                MirrorTable table = MirrorTable.readBack(hive, name, id);
                newest = newest == null || table.version() > newest.version() ? table : newest;
            }
        }
        if (newest == null) {
            return Optional.empty();
        }
        HiveName home = HiveName.parse(requireNonNull(newest.ownProperties().get(HOME)));
        hive.ddl().rename(newest.name(), home);
        return Optional.of(MirrorTable.readBack(hive, home, id));
    }

    private static String drafts(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_draft_";
    }

    private static String retired(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_old_";
    }
}
