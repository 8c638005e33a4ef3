package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Writes a mirror table anew from its own rows, beside the old one, and then gives it the old one's name. Of two writers
 * that try at once, only one can move the old table away.
 */
public record Rebuilder(HiveSession hive, TableMaker maker, String housekeeping) {
    /** This begins the name of each table that a rebuild keeps in the housekeeping database while it lasts. */
    static final String PREFIX = "rebuild_";

    private static final String HOME = "hivesync.rebuilt.as";

    /** Gives the table its next layout and this owner. */
    MirrorTable rebuild(MirrorTable found, Ownership owner) throws StoreException {
        found.requireUnchanged(hive);
        MirrorTable old = found.setProperties(hive, Map.of(HOME, found.name().toString()));
        TableId id = owner.table();
        MirrorLayout layout = found.next().tidied();
        HiveName draft = new HiveName(
                housekeeping, drafts(id) + Digests.hex(UUID.randomUUID().toString(), 8));
        maker.create(draft, owner, layout);
        try {
            String rows = RebuildQuery.of(old, layout, hive.dialect());
            hive.write("INSERT INTO " + draft.quoted() + layout.partitionClause() + " " + rows, layout.writeSettings());
            old.requireUnchanged(hive);
            hive.ddl().renameWhenUnread(old.name(), new HiveName(housekeeping, retired(id) + old.version()));
        } catch (StoreException e) {
            hive.ddl().drop(draft);
            throw e;
        }
        hive.ddl().rename(draft, old.name());
        // Drafts are dropped first, because no other writer can put its draft in place while the retired table exists.
        for (String prefix : List.of(drafts(id), retired(id))) {
            for (HiveName leftOver : startingWith(prefix)) {
                hive.ddl().drop(leftOver);
            }
        }
        return MirrorTable.readBack(hive, old.name(), id);
    }

    /** Puts back a table whose rebuild was cut off between its two renames. */
    public Optional<MirrorTable> recover(TableId id) throws StoreException {
        MirrorTable newest = null;
        for (HiveName name : startingWith(retired(id))) {
            MirrorTable table = MirrorTable.readBack(hive, name, id);
            newest = newest == null || table.version() > newest.version() ? table : newest;
        }
        if (newest == null) {
            return Optional.empty();
        }
        String[] parts = requireNonNull(newest.ownProperties().get(HOME)).split("\\.", 2);
        HiveName home = new HiveName(parts[0], parts[1]);
        hive.ddl().rename(newest.name(), home);
        return Optional.of(MirrorTable.readBack(hive, home, id));
    }

    private List<HiveName> startingWith(String prefix) throws StoreException {
        return hive.ddl().tablesIn(housekeeping).stream()
                .filter(table -> table.startsWith(prefix))
                .map(table -> new HiveName(housekeeping, table))
                .toList();
    }

    private static String drafts(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_draft_";
    }

    private static String retired(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16) + "_old_";
    }
}
