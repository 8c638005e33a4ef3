package io.hivesync.iceberg.catalog;

import com.google.common.base.CharMatcher;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import io.hivesync.util.Digests;
import io.hivesync.util.Redaction;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** A catalog of Iceberg tables, with the storage of their files. Any thread may use it, and it connects when it is first used. */
public final class Lake implements Closeable {
    private static final int FOLDER_DIGITS = 12;

    /** A step that calls Iceberg. */
    public interface Call<T> {
        T run() throws StoreException, IOException;
    }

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
        this.warehouse = CharMatcher.is('/').trimTrailingFrom(warehouse.strip());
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

    /** Looks for a table that cannot exist, which needs the catalog and no right to write. */
    public Check verify() {
        String step = "Reach the catalog";
        try {
            findIfIceberg(new HiveName("default", "hivesync").unique());
            return Check.passed(step, address + " answers.");
        } catch (StoreException e) {
            return Check.failed(step, String.valueOf(e.getMessage()));
        }
    }

    /** A renamed table keeps its folder, so a new table of its old name needs another. Engines pass over one that begins with _. */
    static String newFolder(String parent, HiveName name) {
        return LocationUtil.stripTrailingSlash(parent) + "/"
                + name.withoutFirstCopy().replaceFirst("^_+", "") + "-"
                + Digests.hex(UUID.randomUUID().toString(), FOLDER_DIGITS);
    }

    /**
     * Runs a step, and turns the failures of servers into retryable exceptions. Iceberg finds some of its classes through the
     * thread's class loader, and the threads of the sink have that of the parent NAR.
     *
     * @param purpose follows the word "Cannot"
     */
    public static <T> T call(String purpose, Call<T> step) throws StoreException {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(Lake.class.getClassLoader());
        try {
            return step.run();
        } catch (IOException | RuntimeException | FSError e) {
            throw LakeFailure.of(purpose, e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Returns whether a step has failed because its table was dropped or renamed. */
    public static boolean hasGone(StoreException failure) {
        return failure.getCause() instanceof NoSuchTableException;
    }

    private synchronized Catalog catalog() {
        catalog = catalog == null ? connector.apply(files) : catalog;
        return catalog;
    }

    private static TableIdentifier idOf(HiveName name) {
        return TableIdentifier.of(name.database(), name.table());
    }

    /** Returns a handle of its own on the table. It refuses a table of another format. */
    public Optional<LakeTable> find(HiveName name) throws StoreException {
        return find(name, () -> {
            throw StoreException.permanent(
                    "The table " + name + " is no Iceberg table, so it is left alone. Give this flow a"
                            + " Table Prefix, a Target Database or a Housekeeping Database of its own.");
        });
    }

    public Optional<LakeTable> findIfIceberg(HiveName name) throws StoreException {
        return find(name, Optional::empty);
    }

    private Optional<LakeTable> find(HiveName name, Call<Optional<LakeTable>> ofOtherFormat) throws StoreException {
        return call("read " + name, () -> {
            try {
                return Optional.of(new LakeTable(name, catalog().loadTable(idOf(name))));
            } catch (NoSuchIcebergTableException e) {
                return ofOtherFormat.run();
            } catch (NoSuchTableException | NoSuchNamespaceException e) {
                return Optional.empty();
            }
        });
    }

    /** Creates a table, and fails if another writer has created it first. */
    public LakeTable create(HiveName name, Schema schema, PartitionSpec spec, Map<String, String> properties)
            throws StoreException {
        return call("create " + name, () -> {
            createDatabaseIfAbsent(name.database());
            Catalog.TableBuilder builder = catalog()
                    .buildTable(idOf(name), schema)
                    .withPartitionSpec(spec)
                    .withProperties(properties);
            if (!warehouse.isEmpty()) {
                builder.withLocation(newFolder(warehouse + "/" + name.database() + ".db", name));
            }
            return new LakeTable(name, builder.create());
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
        call("rename " + from + " to " + to, () -> {
            createDatabaseIfAbsent(to.database());
            catalog().renameTable(idOf(from), idOf(to));
            return true;
        });
    }

    /** Drops a table with its files. Those include the ones that HiveSync wrote for it and that no snapshot lists. */
    public void drop(HiveName name) throws StoreException {
        Optional<LakeTable> found = find(name);
        if (found.isPresent()) {
            Table last = found.get().seen();
            call("drop " + name, () -> {
                catalog().dropTable(idOf(name), true);
                Draft.ownFilesOf(last).forEach(file -> last.io().deleteFile(file.location()));
                return true;
            });
        }
    }

    /** Lists a database's tables, which may be of any format. */
    public Set<String> tablesIn(String database) throws StoreException {
        return call("list " + database, () -> {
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
