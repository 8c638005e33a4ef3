package io.hivesync.hive.acid;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.orc.TypeDescription;

/**
 * A full ACID table as the metastore describes it.
 *
 * @param row the table's columns, without the partition columns
 */
public record AcidTable(HiveName name, Table description, TypeDescription row, Path folder, Warehouse warehouse) {
    static AcidTable of(HiveName name, Table description, Warehouse warehouse) throws UnfitTable {
        Map<String, String> properties = description.getParameters();
        StorageDescriptor storage = description.getSd();
        if (!"true".equalsIgnoreCase(properties.get("transactional"))
                || !"default".equalsIgnoreCase(properties.getOrDefault("transactional_properties", "default"))
                || !String.valueOf(storage.getOutputFormat()).endsWith(".OrcOutputFormat")) {
            throw new UnfitTable("is not a full ACID table of ORC files");
        }
        if (storage.isStoredAsSubDirectories() || storage.getSortColsSize() > 0) {
            throw new UnfitTable("is sorted, or skewed into folders");
        }
        if (properties.containsKey("orc.encrypt")) {
            throw new UnfitTable("has encrypted columns");
        }
        TypeDescription row = TypeDescription.createStruct();
        for (FieldSchema column : storage.getCols()) {
            try {
                row.addField(column.getName(), TypeDescription.fromString(column.getType()));
            } catch (IllegalArgumentException e) {
                throw new UnfitTable("has the column " + column.getName() + " of the unknown type " + column.getType());
            }
        }
        return new AcidTable(name, description, row, new Path(storage.getLocation()), warehouse);
    }

    /** Returns the part of this table that lies in one partition's folder. */
    public AcidTable in(String location) {
        return new AcidTable(name, description, row, new Path(location), warehouse);
    }

    Metastore metastore() {
        return warehouse.metastore();
    }

    public Map<String, String> properties() {
        return description.getParameters();
    }

    /** Tells this table from one that had its folder before, whose files had the same names. */
    String identity() {
        return folder + " " + description.getId() + " " + description.getCreateTime();
    }

    FileSystem fileSystem() throws IOException {
        return warehouse.site().fileSystem(folder);
    }
}
