package io.hivesync.hive.acid;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import io.hivesync.util.Clock;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Holds what direct writes need: a metastore, the file systems of its tables, and the cache of their files. */
public record Warehouse(HadoopSite site, Metastore metastore, FileCache cache) implements Closeable {
    /** Connects to nothing yet. Refuses wrong settings with an {@link IllegalArgumentException}. */
    public static Warehouse of(HadoopSite site, String metastoreUris, long cacheBytes) {
        Metastore metastore = new Metastore(site.configuration(), metastoreUris, site.identity(), Clock.SYSTEM);
        return new Warehouse(site, metastore, new FileCache(cacheBytes));
    }

    /** Reads the table's description, which stays true for as long as the caller holds a lock on the table. */
    public AcidTable table(HiveName name) throws IOException {
        return AcidTable.of(name, metastore.table(name), this);
    }

    /** Begins a transaction on one table, and returns once it holds the lock. */
    public AcidTransaction begin(HiveName name, TableAccess access, BooleanSupplier cancelled) throws IOException {
        return AcidTransaction.begin(metastore, Map.of(name, access), cancelled);
    }

    @Override
    public void close() throws IOException {
        metastore.close();
        site.close();
    }
}
