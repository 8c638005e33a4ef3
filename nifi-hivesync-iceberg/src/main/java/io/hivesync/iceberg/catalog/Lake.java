package io.hivesync.iceberg.catalog;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import io.hivesync.util.Redaction;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** A catalog of Iceberg tables, with the storage of their files. Any thread may use it, and it connects when it is first used. */
public final class Lake implements Closeable {
    public static final LakeCalls CALLS = new LakeCalls(Lake::reasonOf);

    private final String address;
    private final String warehouse;
    private final HadoopSite site;
    private final LakeFiles files;
    private final Function<LakeFiles, Catalog> connector;
    private @Nullable Catalog catalog;

    private Lake(
            String address,
            String warehouse,
            HadoopSite site,
            Map<String, String> properties,
            Function<LakeFiles, Catalog> connector) {
        this.files = new LakeFiles(site, properties);
        this.address = address;
        this.warehouse = warehouse;
        this.site = site;
        this.connector = connector;
    }

    /**
     * Takes over the site. It refuses a wrong address with an {@link IllegalArgumentException}.
     *
     * @param warehouse the folder of new tables, or empty for that of each table's database
     * @param properties those of Iceberg's S3FileIO
     */
    public static Lake inMetastore(HadoopSite site, String uris, String warehouse, Map<String, String> properties) {
        return new Lake(
                Metastore.urisOf(site.configuration(), uris),
                warehouse,
                site,
                properties,
                files -> new MetastoreCatalog(
                        new Metastore(site.configuration(), uris, site.identity(), Clock.SYSTEM), files));
    }

    /** Takes over the site. The properties are those of Iceberg's RESTCatalog and of its S3FileIO. */
    public static Lake overRest(HadoopSite site, String uri, String warehouse, Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        all.put(CatalogProperties.URI, uri);
        all.putIfAbsent("rest-metrics-reporting-enabled", "false");
        return new Lake(
                Redaction.withoutSecrets(uri), warehouse, site, properties, files -> RestCatalog.connect(files, all));
    }

    public String address() {
        return address;
    }

    public Identity identity() {
        return site.identity();
    }

    private static Optional<String> reasonOf(Throwable cause) {
        String text = Redaction.firstLine(cause.getMessage());
        if (cause instanceof NotAuthorizedException || cause instanceof ForbiddenException) {
            return Optional.of(text + ". Check OAuth2 Credential, and its rights in the catalog.");
        }
        if (cause instanceof RESTException) {
            return Optional.of(text + ". Check that the catalog runs, and that Catalog URI names it.");
        }
        return cause instanceof SdkException
                ? Optional.of(text + ". Check the S3 properties, and the key's rights on the bucket.")
                : Optional.empty();
    }

    private synchronized Catalog catalog() {
        catalog = catalog == null ? connector.apply(files) : catalog;
        return catalog;
    }

    private static TableIdentifier idOf(HiveName name) {
        return TableIdentifier.of(name.database(), name.table());
    }

    /** Returns a handle of its own on the table. It throws Iceberg's exception for a table of another format. */
    public Optional<TableHandle> find(HiveName name) {
        try {
            return Optional.of(new TableHandle(name, catalog().loadTable(idOf(name))));
        } catch (NoSuchIcebergTableException e) {
            throw e;
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    /** Creates a table, and fails if another writer has created it first. */
    public TableHandle create(HiveName name, Schema schema, PartitionSpec spec, Map<String, String> properties)
            throws StoreException {
        return CALLS.call("create " + name, () -> {
            createDatabaseIfAbsent(name.database());
            Catalog.TableBuilder builder = catalog()
                    .buildTable(idOf(name), schema)
                    .withPartitionSpec(spec)
                    .withProperties(properties);
            ExternalTables.newFolderBelow(warehouse, name).ifPresent(builder::withLocation);
            return new TableHandle(name, builder.create());
        });
    }

    private void createDatabaseIfAbsent(String name) {
        Namespace database = Namespace.of(name);
        if (catalog() instanceof MetastoreCatalog metastore) {
            metastore.createDatabaseIfAbsent(name);
        } else if (catalog() instanceof SupportsNamespaces others && !others.namespaceExists(database)) {
            others.createNamespace(database);
        }
    }

    public void rename(HiveName from, HiveName to) throws StoreException {
        CALLS.call("rename " + from + " to " + to, () -> {
            createDatabaseIfAbsent(to.database());
            catalog().renameTable(idOf(from), idOf(to));
            return true;
        });
    }

    /** Drops a table with its files. Those include the ones that HiveSync wrote for it and that no snapshot lists. */
    public void drop(TableHandle table) throws StoreException {
        Table last = table.seen();
        CALLS.call("drop " + table.name(), () -> {
            catalog().dropTable(idOf(table.name()), true);
            Draft.ownFilesOf(last).forEach(file -> last.io().deleteFile(file.location()));
            return true;
        });
    }

    /** Lists a database's tables, which may be of any format. */
    public Set<String> tablesIn(String database) throws StoreException {
        return CALLS.call("list " + database, () -> {
            try {
                return catalog().listTables(Namespace.of(database)).stream()
                        .map(TableIdentifier::name)
                        .collect(Collectors.toSet());
            } catch (NoSuchNamespaceException e) {
                return Set.of();
            }
        });
    }

    @Override
    public synchronized void close() throws IOException {
        try (site;
                files) {
            if (catalog instanceof Closeable open) {
                open.close();
            }
        }
    }
}
