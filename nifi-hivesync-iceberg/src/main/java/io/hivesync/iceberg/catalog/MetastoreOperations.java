package io.hivesync.iceberg.catalog;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import java.io.IOException;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Commits to an Iceberg table in a Hive metastore, by changing where its entry points while it holds the table's lock. */
final class MetastoreOperations extends BaseMetastoreTableOperations {
    private static final int READ_RETRIES = 1;

    private final ExternalTables entries;
    private final Metastore metastore;
    private final FileIO files;
    private final HiveName name;

    MetastoreOperations(ExternalTables entries, FileIO files, HiveName name) {
        this.entries = entries;
        this.metastore = entries.metastore();
        this.files = files;
        this.name = name;
    }

    @Override
    protected String tableName() {
        return name.toString();
    }

    @Override
    public FileIO io() {
        return files;
    }

    @Override
    protected void doRefresh() {
        Table entry = Uncheck.get(() -> metastore.find(name)).orElse(null);
        if (entry == null && currentMetadataLocation() != null) {
            throw new NoSuchTableException("%s has gone", name);
        }
        String metadata = entry == null ? null : MetastoreEntry.metadataOf(entry);
        if (entry != null && metadata == null) {
            throw new NoSuchIcebergTableException("%s is no Iceberg table", name);
        }
        refreshFromMetadataLocation(metadata, READ_RETRIES);
    }

    @Override
    protected void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
        String file = writeNewMetadataIfRequired(base == null, metadata);
        try {
            if (base == null) {
                create(metadata, file);
            } else {
                alter(base, metadata, file);
            }
        } catch (CommitFailedException e) {
            files.deleteFile(file);
            throw e;
        } catch (IOException e) {
            // The metastore may have taken the commit, so its files must stay.
            throw new CommitStateUnknownException(e);
        }
    }

    private void create(TableMetadata metadata, String file) throws IOException {
        Table entry = MetastoreEntry.create(entries, name);
        MetastoreEntry.update(entry, metadata, file);
        entries.create(entry);
    }

    private void alter(TableMetadata base, TableMetadata metadata, String file) throws IOException {
        try (MetastoreLock lock = MetastoreLock.on(name, metastore)) {
            Table entry = metastore
                    .find(name)
                    .filter(found -> base.metadataFileLocation().equals(MetastoreEntry.metadataOf(found)))
                    .orElseThrow(() -> new CommitFailedException("Another writer has just changed %s", name));
            MetastoreEntry.update(entry, metadata, file);
            lock.renew();
            entries.replace(name, entry);
        }
    }
}
