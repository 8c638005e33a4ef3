package io.hivesync.hive.schema;

import io.hivesync.columns.Comments;
import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableNameCache;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creates mirror tables. */
public record TableMaker(
        HiveSession hive,
        TableNameCache tableNames,
        String housekeeping,
        MetastoreCharset charset,
        PartitionTrial partitions) {
    private static final Pattern FOLDER = Pattern.compile("LOCATION\\s+'(.*)/[^/]+'");

    public MirrorTable create(HiveName name, Ownership owner, MirrorLayout layout) throws StoreException {
        Map<String, String> properties = new TreeMap<>(owner.toProperties());
        properties.putAll(MirrorTable.at(layout));
        String location = owner.ownFolder() ? housekeepingFolder() + "/files_" + UUID.randomUUID() : "";
        try {
            tableNames.createDatabaseIfAbsent(name.database());
            hive.ddl()
                    .createTable(
                            name,
                            layout.definition(hive.dialect(), commentsOf(layout), location, properties),
                            layout.hasPartitions());
        } catch (StoreException e) {
            tableNames.forget();
            throw e;
        }
        tableNames.created(name);
        return MirrorTable.of(name, properties).orElseThrow();
    }

    Comments commentsOf(MirrorLayout layout) throws StoreException {
        return charset.comments(layout.columns(), layout.table().comment());
    }

    /** Returns a layout whose names the metastore holds. */
    public MirrorLayout storable(MirrorLayout layout) throws StoreException {
        return layout.spelled(charset.naming(layout.spelling(), layout.names()));
    }

    private String housekeepingFolder() throws StoreException {
        HiveName known = new HiveName(housekeeping, TombstoneTable.NAME);
        String ddl = String.join("\n", hive.firstColumn("SHOW CREATE TABLE " + known.quoted()));
        Matcher location = FOLDER.matcher(ddl);
        if (!location.find()) {
            throw StoreException.permanent(
                    "Hive does not show the location of " + known + ". Create it as a managed table.");
        }
        return location.group(1);
    }
}
