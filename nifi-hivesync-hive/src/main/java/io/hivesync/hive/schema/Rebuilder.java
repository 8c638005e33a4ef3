package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableClosure;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Writes a mirror table anew from its own rows, beside the old one, and then gives it the old one's name. It is the last resort,
 * for changes that Hive cannot make in place. Of two writers that try at once, only one can move the old table away.
 */
public record Rebuilder(HiveSession hive, TableMaker maker, MaterializedViews views, Inheritance inheritance) {
    /** This begins the name of each table that a rebuild keeps while it lasts. */
    static final String PREFIX = "rebuild_";

    private static final String HOME = "hivesync.rebuilt.as";
    private static final String DRAFT = "hivesync.rebuilt.in";

    /** Gives the table its next layout and this owner. */
    MirrorTable rebuild(MirrorTable found, Ownership owner) throws StoreException {
        if (TableClosure.isClosed(hive.properties(found.name()))) {
            new TableClosure(hive).open(found.name());
        }
        views.forget();
        views.requireNoneOn(found.name(), "rebuilt");
        MirrorLayout layout = found.next().tidied();
        try {
            return rebuildIn(maker.housekeeping(), found, owner, layout);
        } catch (StoreException e) {
            if (!HiveFault.of(e).meansDatabasesAreApart()) {
                throw e;
            }
            return rebuildIn(
                    found.name().database(), MirrorTable.readBack(hive, found.name(), found.id()), owner, layout);
        }
    }

    private MirrorTable rebuildIn(String database, MirrorTable found, Ownership owner, MirrorLayout layout)
            throws StoreException {
        TableId id = owner.table();
        // A folder of its own lies in the housekeeping database, and no rename moves it.
        HiveName draft = new HiveName(
                owner.ownFolder() ? maker.housekeeping() : database,
                drafts(id) + Digests.hex(UUID.randomUUID().toString(), 8));
        found.requireUnchanged(hive);
        MirrorTable old = found.setProperties(hive, Map.of(HOME, found.name().toString(), DRAFT, draft.toString()));
        maker.create(draft, owner, layout);
        try {
            String rows = RowQuery.of(old, layout).sql(hive.dialect());
            hive.write("INSERT INTO " + draft.quoted() + layout.partitionClause() + " " + rows, layout.writeSettings());
            inheritance.pass(old.name(), draft);
            old.requireUnchanged(hive);
            new TableClosure(hive).rename(old.name(), new HiveName(database, retired(id) + old.version()));
        } catch (StoreException e) {
            // Once the old table has lost its name, only the draft tells that it is to be put back.
            if (hive.ddl().exists(old.name())) {
                hive.ddl().drop(draft);
            }
            throw e;
        }
        hive.ddl().rename(draft, old.name());
        // Drafts are dropped first, because no other writer can put its draft in place while the retired table exists.
        hive.ddl().dropAll(draft.database(), drafts(id));
        hive.ddl().dropAll(database, retired(id));
        return MirrorTable.readBack(hive, old.name(), id);
    }

    /**
     * Puts back a table whose rebuild was cut off between its two renames. If its draft has gone, that took its place and may have
     * had newer rows, so the old table stays away.
     */
    public Optional<MirrorTable> recover(TableId id, Collection<String> databases) throws StoreException {
        MirrorTable newest = null;
        for (String database : databases) {
            for (HiveName name : hive.ddl().tablesStartingWith(database, retired(id))) {
                MirrorTable table = MirrorTable.readBack(hive, name, id);
                if (awaitsItsDraft(table, databases) && (newest == null || table.version() > newest.version())) {
                    newest = table;
                }
            }
        }
        if (newest == null) {
            return Optional.empty();
        }
        HiveName home = HiveName.parse(requireNonNull(newest.ownProperties().get(HOME)));
        new TableClosure(hive).open(newest.name());
        hive.ddl().rename(newest.name(), home);
        return Optional.of(MirrorTable.readBack(hive, home, id));
    }

    /** Drops the drafts of a rebuild that was begun, as by version 1.0.0, for a change that has now been made in place. */
    void dropDraftsOf(MirrorTable table) throws StoreException {
        if (table.ownProperties().containsKey(HOME)) {
            for (String database : List.of(maker.housekeeping(), table.name().database())) {
                hive.ddl().dropAll(database, drafts(table.id()));
            }
        }
    }

    private boolean awaitsItsDraft(MirrorTable old, Collection<String> databases) throws StoreException {
        String draft = old.ownProperties().get(DRAFT);
        if (draft != null) {
            return hive.ddl().exists(HiveName.parse(draft));
        }
        // Version 1.0.0 did not note the draft's name.
        for (String database : databases) {
            if (!hive.ddl().tablesStartingWith(database, drafts(old.id())).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static String drafts(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_draft_";
    }

    private static String retired(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_old_";
    }
}
