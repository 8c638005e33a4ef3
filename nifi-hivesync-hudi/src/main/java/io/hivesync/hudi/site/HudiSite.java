package io.hivesync.hudi.site;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.model.HiveName;
import io.hivesync.util.Clock;
import io.hivesync.util.Redaction;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** A metastore and the file systems of its tables. Any thread may use it, and it connects when it is first used. */
public final class HudiSite implements Closeable {
    public static final LakeCalls CALLS = new LakeCalls(HudiSite::reasonOf);

    // Both settings are static fields of libraries in HiveSync's own NARs, so no other component of NiFi sees them.
    static {
        ClassSecurityValidator.setGlobal(ClassSecurityValidator.composite(
                ClassSecurityValidator.getGlobal(), type -> type.getName().startsWith("org.apache.hudi.avro.model.")));
        HoodieInstantTimeGenerator.setCommitTimeZone(HoodieTimelineTimeZone.UTC);
    }

    private final HadoopSite hadoop;
    private final SiteFileSystem.Carrier carrier;
    private final ExternalTables entries;
    private final String warehouse;

    /**
     * Takes over the site. It refuses a wrong address with an {@link IllegalArgumentException}.
     *
     * @param warehouse the folder of new tables, or blank for that of each table's database
     */
    public HudiSite(HadoopSite hadoop, String uris, String warehouse) {
        this.hadoop = hadoop;
        this.carrier = new SiteFileSystem.Carrier(hadoop);
        this.entries = new ExternalTables(new Metastore(hadoop.configuration(), uris, hadoop.identity(), Clock.SYSTEM));
        this.warehouse = warehouse;
    }

    // Hudi wraps each failure, so one of its own counts only where nothing more telling lies below it.
    private static Optional<String> reasonOf(Throwable cause) {
        return cause instanceof HoodieException && cause.getCause() == null
                ? Optional.of("Hudi failed: " + Redaction.firstLine(cause.getMessage()) + ".")
                : Optional.empty();
    }

    public Identity identity() {
        return hadoop.identity();
    }

    public ExternalTables entries() {
        return entries;
    }

    public Metastore metastore() {
        return entries.metastore();
    }

    /** Returns a location, with its scheme, that no table has had. The table's database must exist. */
    public String newFolder(HiveName name) throws IOException {
        Optional<String> chosen = ExternalTables.newFolderBelow(warehouse, name);
        Path folder = new Path(chosen.isPresent() ? chosen.get() : entries.newFolderInDatabase(name));
        return fileSystem(folder).makeQualified(folder).toString();
    }

    public FileSystem fileSystem(Path path) throws IOException {
        return hadoop.fileSystem(path);
    }

    /** Makes a folder below a location, and returns whether the file system gives its name back unchanged. */
    public boolean holdsFolder(String location, String name) throws IOException {
        Path parent = new Path(location);
        FileSystem files = fileSystem(parent);
        return files.mkdirs(new Path(parent, name))
                && Arrays.stream(files.listStatus(parent))
                        .anyMatch(made -> made.getPath().getName().equals(name));
    }

    /** Deletes a file, or a folder with all that it holds. */
    public void delete(String location) throws IOException {
        Path path = new Path(location);
        fileSystem(path).delete(path, true);
    }

    public HoodieJavaEngineContext engineFor(String location) {
        String scheme = new Path(location).toUri().getScheme();
        return new SerialEngine(new HadoopStorageConfiguration(SiteFileSystem.configurationOf(carrier, scheme)));
    }

    @Override
    public void close() throws IOException {
        try (hadoop) {
            metastore().close();
        }
    }
}
