package io.hivesync.iceberg.catalog;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;

/** Iceberg tables in a Hive metastore. Iceberg's own HiveCatalog does not run on the client of Hive 4. */
final class MetastoreCatalog extends BaseMetastoreCatalog {
    private final Metastore metastore;
    private final ExternalTables entries;
    private final FileIO files;

    MetastoreCatalog(Metastore metastore, FileIO files) {
        this.metastore = metastore;
        this.entries = new ExternalTables(metastore);
        this.files = files;
    }

    private static HiveName nameOf(TableIdentifier table) {
        return new HiveName(table.namespace().toString(), table.name());
    }

    @Override
    public String name() {
        return "metastore";
    }

    // A mirror may be named like one of Iceberg's metadata tables.
    @Override
    protected boolean isValidMetadataIdentifier(TableIdentifier table) {
        return false;
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier table) {
        return new MetastoreOperations(entries, files, nameOf(table));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return Uncheck.get(() -> entries.newFolderInDatabase(nameOf(table)));
    }

    void createDatabaseIfAbsent(String name) {
        Uncheck.run(() -> entries.createDatabaseIfAbsent(name));
    }

    @Override
    public List<TableIdentifier> listTables(Namespace database) {
        return Uncheck.get(() -> entries.namesIn(database.toString())).stream()
                .map(table -> TableIdentifier.of(database, table))
                .toList();
    }

    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        HiveName name = nameOf(table);
        TableMetadata last = newTableOps(table).current();
        if (last == null) {
            return false;
        }
        Uncheck.run(() -> entries.drop(name));
        if (purge) {
            CatalogUtil.dropTableData(files, last);
        }
        return true;
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        HiveName name = nameOf(from);
        Uncheck.run(() -> {
            metastore.dropDeadConnections();
            try (MetastoreLock lock = MetastoreLock.on(name, metastore)) {
                Table entry = metastore.table(name);
                lock.renew();
                entries.rename(entry, nameOf(to));
            }
        });
    }

    @Override
    public void close() throws IOException {
        metastore.close();

        super.close();
    }
}
