package io.hivesync.iceberg.catalog;

import io.hivesync.columns.Repertoire;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Writes what the metastore holds of an Iceberg table. Engines read only where its metadata is; the rest is for people and for Hive. */
final class MetastoreEntry {
    private static final String HIVE_CLASSES = "org.apache.iceberg.mr.hive.HiveIceberg";

    private MetastoreEntry() {}

    static Table create(ExternalTables entries, HiveName name) throws IOException {
        Table entry = entries.newEntry(
                name, HIVE_CLASSES + "InputFormat", HIVE_CLASSES + "OutputFormat", HIVE_CLASSES + "SerDe");
        entry.putToParameters("storage_handler", HIVE_CLASSES + "StorageHandler");
        entry.putToParameters(BaseMetastoreTableOperations.TABLE_TYPE_PROP, "ICEBERG");
        return entry;
    }

    /** Returns where the table's metadata is, or null if it is no Iceberg table. */
    static @Nullable String metadataOf(Table entry) {
        return entry.getParameters().get(BaseMetastoreTableOperations.METADATA_LOCATION_PROP);
    }

    static void update(Table entry, TableMetadata metadata, String metadataFile) {
        String previous = metadataOf(entry);
        if (previous != null) {
            entry.putToParameters(BaseMetastoreTableOperations.PREVIOUS_METADATA_LOCATION_PROP, previous);
        }
        entry.putToParameters(BaseMetastoreTableOperations.METADATA_LOCATION_PROP, metadataFile);
        entry.getSd().setLocation(metadata.location());
        entry.getSd().setCols(columnsOf(metadata.schema()));
    }

    // Many metastores hold only latin1, and all refuse most punctuation.
    private static List<FieldSchema> columnsOf(Schema schema) {
        return schema.columns().stream()
                .map(field -> new FieldSchema(
                        Repertoire.LATIN1.escape(field.name(), "u", Integer.MAX_VALUE),
                        ExternalTables.typeOf(field.type()),
                        null))
                .toList();
    }
}
