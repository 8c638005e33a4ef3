package io.hivesync.it.lake;

import io.hivesync.format.AvroCodec;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.hudi.table.HudiFormat;
import io.hivesync.lake.LakeTables;
import io.hivesync.lake.table.FileCache;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;

/** Makes writers of Hudi tables in the stack's metastore, each as another NiFi node would be. */
final class HudiWriters implements AutoCloseable {
    static final Duration RETENTION = Duration.ofMinutes(15);

    final HudiSite site;

    HudiWriters(String metastoreUri) {
        site = new HudiSite(HadoopSite.open("", "", Identity.LOCAL), metastoreUri, "");
    }

    /** The flow and its housekeeping database are named after the source's database. */
    LakeTables of(String database, boolean mergeOnRead, Duration planning, Clock clock) {
        HudiFormat.Settings settings =
                new HudiFormat.Settings(site, new FileCache(1 << 24), mergeOnRead, RETENTION, planning);
        String housekeeping = "ledger_" + database;
        return new LakeTables(
                new HudiFormat(settings, housekeeping, clock), database, housekeeping, new AvroCodec(), clock);
    }

    @Override
    public void close() throws IOException {
        site.close();
    }
}
