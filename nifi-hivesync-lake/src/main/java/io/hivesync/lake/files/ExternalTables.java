package io.hivesync.lake.files;

import com.google.common.base.CharMatcher;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.model.HiveName;
import io.hivesync.util.Digests;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.LocationUtil;

/** Registers a lake's tables in a Hive metastore, which then neither moves nor deletes their files. */
public record ExternalTables(Metastore metastore) {
    private static final String CHECKS_COLUMNS = "hive.metastore.disallow.incompatible.col.type.changes";
    private static final int FOLDER_DIGITS = 12;

    /** A renamed table keeps its folder, so a new table of its old name needs another. Engines pass over one that begins with _. */
    public static String newFolder(String parent, HiveName name) {
        return LocationUtil.stripTrailingSlash(parent) + "/"
                + name.withoutFirstCopy().replaceFirst("^_+", "") + "-"
                + Digests.hex(UUID.randomUUID().toString(), FOLDER_DIGITS);
    }

    /** Returns a new folder below the location that the user typed, or nothing if that is blank. */
    public static Optional<String> newFolderBelow(String warehouse, HiveName name) {
        String root = CharMatcher.is('/').trimTrailingFrom(warehouse.strip());
        return root.isEmpty() ? Optional.empty() : Optional.of(newFolder(root + "/" + name.database() + ".db", name));
    }

    public String newFolderInDatabase(HiveName name) throws IOException {
        return newFolder(
                metastore.ask(client -> client.get_database(name.database())).getLocationUri(), name);
    }

    /** Returns an entry that has neither columns nor a location yet. */
    public Table newEntry(HiveName name, String inputFormat, String outputFormat, String serde) throws IOException {
        Table entry = new Table();
        entry.setDbName(name.database());
        entry.setTableName(name.table());
        entry.setOwner(metastore.user());
        entry.setTableType(TableType.EXTERNAL_TABLE.name());
        entry.setPartitionKeys(List.of());
        entry.putToParameters("EXTERNAL", "TRUE");
        StorageDescriptor storage = new StorageDescriptor();
        storage.setInputFormat(inputFormat);
        storage.setOutputFormat(outputFormat);
        storage.setSerdeInfo(new SerDeInfo(name.table(), serde, new HashMap<>()));
        entry.setSd(storage);
        return entry;
    }

    /** Returns Hive's name of the nearest type. */
    public static String typeOf(Type type) {
        return switch (type.typeId()) {
            case LONG -> "bigint";
            case TIMESTAMP -> "timestamp";
            case MAP ->
                "map<" + typeOf(type.asMapType().keyType()) + ","
                        + typeOf(type.asMapType().valueType()) + ">";
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, BINARY, DECIMAL ->
                type.toString().replace(" ", "");
            default -> "string";
        };
    }

    /** Where two writers create a database at once, the metastore deletes its folder on behalf of the loser. So they take turns. */
    public void createDatabaseIfAbsent(String name) throws IOException {
        if (!hasDatabase(name)) {
            try (MetastoreLock lock = MetastoreLock.on(new HiveName(name, "hivesync_new_database"), metastore)) {
                if (!hasDatabase(name)) {
                    lock.renew();
                    metastore.tell(client -> client.create_database(new Database(name, null, null, Map.of())));
                }
            }
        }
    }

    private boolean hasDatabase(String name) throws IOException {
        return metastore.ask(client -> client.get_databases(name)).contains(name);
    }

    public List<String> namesIn(String database) throws IOException {
        return metastore.ask(client -> client.get_all_tables(database));
    }

    /** Throws a {@link CommitFailedException} if the name is taken. After any other failure the entry may be there. */
    public void create(Table entry) throws IOException {
        try {
            metastore.askOnce(client -> {
                client.create_table(entry);
                return true;
            });
        } catch (MetastoreException e) {
            if (e.getCause() instanceof AlreadyExistsException) {
                throw new CommitFailedException(
                        "Another writer has just made %s.%s", entry.getDbName(), entry.getTableName());
            }
            throw e;
        }
    }

    /** Replaces an entry whose lock the caller holds. */
    public void replace(HiveName name, Table entry) throws IOException {
        metastore.askOnce(client -> {
            // The metastore would refuse to drop or move a column, though no engine reads these files by a column's
            // place.
            client.setMetaConf(CHECKS_COLUMNS, "false");
            return Metastore.cascadingAlteration(name, entry).on(client);
        });
    }

    /** Renames an entry whose lock the caller holds. */
    public void rename(Table entry, HiveName to) throws IOException {
        Table renamed = entry.deepCopy();
        renamed.setDbName(to.database());
        renamed.setTableName(to.table());
        replace(new HiveName(entry.getDbName(), entry.getTableName()), renamed);
    }

    /** Leaves the files where they are. */
    public void drop(HiveName name) throws IOException {
        metastore.tell(client -> client.drop_table(name.database(), name.table(), false));
    }
}
