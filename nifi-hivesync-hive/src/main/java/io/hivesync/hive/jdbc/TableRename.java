package io.hivesync.hive.jdbc;

import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.Path;

/**
 * Renames one table. If the file system refuses to move the folder, Hive renames the table all the same and points it at a folder
 * that does not exist. Such a rename is undone.
 */
record TableRename(HiveSession hive, TableMeans means, HiveName from, HiveName to) {
    // These are positions in the row of DESCRIBE DATABASE.
    private static final int DATABASE_LOCATION = 2;
    private static final int MANAGED_LOCATION = 3;

    /** @param newNameAwaited whether the caller has already waited for the locks on the new name */
    void run(boolean newNameAwaited) throws StoreException {
        TableMeans.Folder before = means.folderOf(from);
        requireOneFileSystem(before);
        if (!means.tryRename(from, to)) {
            if (!newNameAwaited) {
                hive.locks().awaitEarlier(to);
            }
            alter(before);
        }
        TableMeans.Folder after = means.folderOf(to);
        if (!before.exists() || after.exists()) {
            return;
        }
        relabel(to, after.location(), from, before.location());
        if (!means.folderOf(from).exists()) {
            // The folder did move, and the file system only failed to answer.
            relabel(from, before.location(), to, after.location());
        }
        throw StoreException.retryable(
                "Hive could not move the folder of " + from + ". Check that the warehouse takes writes.");
    }

    private void alter(TableMeans.Folder before) throws StoreException {
        try {
            hive.alter(from, statement(from, to));
        } catch (StoreException e) {
            if (!HiveFault.of(e).meansFolderIsInTheWay()) {
                throw e;
            }
            throw StoreException.unclear("Hive cannot rename " + from + " to " + to
                    + ", because a folder of that name is in the way. If the metastore"
                    + " died during an earlier try, it holds this table's files: move them to " + before.location()
                    + ". Then remove the folder.");
        }
    }

    // The metastore would not refuse. It would look for the other database's folder on the table's own file system.
    private void requireOneFileSystem(TableMeans.Folder folder) throws StoreException {
        if (from.database().equals(to.database()) || !folder.location().endsWith("/" + from.table())) {
            return;
        }
        if (!fileSystemOf(folder.location()).equalsIgnoreCase(fileSystemOf(folderOfNewDatabase()))) {
            throw StoreException.permanent(
                    "Hive cannot rename " + from + " to " + to + ", which is on a different file system.");
        }
    }

    // From Hive 4 on, a database's own location is for external tables.
    private String folderOfNewDatabase() throws StoreException {
        List<String> database = hive.query("DESCRIBE DATABASE " + HiveQl.identifier(to.database()))
                .get(0);
        String own = database.get(hive.dialect().major() > 3 ? MANAGED_LOCATION : DATABASE_LOCATION);
        return own.isEmpty() ? hive.setting("hive.metastore.warehouse.dir") : own;
    }

    private String fileSystemOf(String folder) throws StoreException {
        URI uri = new Path(folder.startsWith("/") ? hive.setting("fs.defaultFS") : folder).toUri();
        return uri.getScheme() + "://" + Objects.toString(uri.getAuthority(), "");
    }

    // Hive moves only a folder that has its table's name, and takes a new location only within the table's database.
    private void relabel(HiveName table, String location, HiveName newName, String newLocation) throws StoreException {
        hive.write("ALTER TABLE " + table.quoted() + " SET LOCATION " + HiveQl.literal(location + ".none"));
        hive.write(statement(table, newName));
        hive.write("ALTER TABLE " + newName.quoted() + " SET LOCATION " + HiveQl.literal(newLocation));
    }

    private static String statement(HiveName from, HiveName to) {
        return "ALTER TABLE " + from.quoted() + " RENAME TO " + to.quoted();
    }
}
