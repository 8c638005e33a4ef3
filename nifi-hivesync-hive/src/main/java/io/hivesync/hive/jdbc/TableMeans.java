package io.hivesync.hive.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.List;

/** What a rename asks about its table's folder, and how it may avoid a statement. */
public interface TableMeans {
    /** Where the metastore has a table's files, and whether that folder exists. */
    record Folder(String location, boolean exists) {}

    Folder folderOf(HiveName table) throws StoreException;

    /** Returns false, with nothing done, if the rename is left to HiveServer2. */
    default boolean tryRename(HiveName from, HiveName to) throws StoreException {
        return false;
    }

    /** Returns the means that need only HiveServer2. */
    static TableMeans through(HiveSession hive) {
        String label = "location:";
        return table -> {
            List<String> lines = hive.firstColumn("SHOW TABLE EXTENDED IN " + HiveQl.identifier(table.database())
                    + " LIKE " + HiveQl.literal(table.table()));
            String location = requireNonNull(Iterables.find(lines, line -> line.startsWith(label), label));
            return new Folder(location.substring(label.length()), !lines.contains("totalNumberFiles:unknown"));
        };
    }
}
