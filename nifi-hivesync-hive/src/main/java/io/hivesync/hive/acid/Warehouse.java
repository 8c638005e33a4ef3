package io.hivesync.hive.acid;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import io.hivesync.util.Clock;
import java.io.Closeable;
import java.io.IOException;

/** Holds what direct writes need: a metastore, the file systems of its tables, and the cache of their files. */
public record Warehouse(HadoopSite site, Metastore metastore, FileCache cache) implements Closeable {
    /** Connects to nothing yet. Refuses wrong settings with an {@link IllegalArgumentException}. */
    public static Warehouse of(HadoopSite site, String metastoreUris, long cacheBytes) {
        return new Warehouse(
                site,
                new Metastore(site.configuration(), metastoreUris, site.identity(), Clock.SYSTEM),
                new FileCache(cacheBytes));
    }

    /** Reads the table's description, which stays true for as long as the caller holds a lock on the table. */
    public AcidTable table(HiveName name) throws IOException {
        return AcidTable.of(name, metastore.table(name), site);
    }

    @Override
    public void close() throws IOException {
        metastore.close();
        site.close();
    }
}
