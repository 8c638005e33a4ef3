package io.hivesync.hive.types;

import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.Map;

/** Tries a text in a table that HiveServer2 makes in this database, and drops again. */
public record ScratchTable(HiveSession hive, String database) implements MetastoreCharset.Scratch {
    @Override
    public boolean holds(MetastoreCharset.Text text, String sample) throws StoreException {

        HiveName table = new HiveName(database, "charset").unique();
        String definition =
                switch (text) {
                    case COLUMN_NAMES -> "(" + HiveQl.identifier(sample) + " INT)";
                    case COLUMN_COMMENTS -> "(c INT" + HiveQl.comment(sample) + ")";
                    case TABLE_COMMENTS -> "(c INT) " + HiveQl.properties(Map.of("sample", sample));
                };
        hive.ddl().createDatabaseIfAbsent(database);
        try {
            hive.execute("CREATE TABLE " + table.quoted() + " " + definition);
            String stored =
                    switch (text) {
                        case COLUMN_NAMES -> hive.columns(table).get(0);
                        case COLUMN_COMMENTS ->
                            hive.query("DESCRIBE " + table.quoted()).get(0).get(2);
                        case TABLE_COMMENTS -> hive.properties(table).getOrDefault("sample", "?");
                    };
            // Hive may escape what it prints, so this looks only for the mark that MySQL puts in a character's place.
            return !stored.contains("?");
        } catch (StoreException e) {
            if (HiveFault.meansTextDoesNotFit(e)) {
                return false;
            }
            throw e;
        } finally {
            hive.ddl().drop(table);
        }
    }
}
