package io.hivesync.nifi.sink;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.KerberosProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;

/** The properties that give PutHiveChanges a staging directory. */
public final class StagingProperties {
    private static final String WRITER = "staging.writer";

    public static final PropertyDescriptor DIRECTORY = Descriptors.property("Staging Directory")
            .description(
                    "A directory that NiFi can write and Hive can read, such as hdfs://namenode:8020/staging/hivesync."
                            + " Where set, rows reach a MERGE as a file and not inside the statement, which is faster for large"
                            + " rounds and puts no limit on a row's size.")
            .addValidator(Descriptors.parsedBy(StagingDirectory::parse))
            .build();
    public static final PropertyDescriptor RESOURCES = Descriptors.property("Staging Configuration Resources")
            .description("A comma list of the core-site.xml and hdfs-site.xml that lead to the Staging Directory.")
            .dependsOn(DIRECTORY)
            .addValidator(Descriptors.parsedBy(files -> tryOpening(files, "")))
            .build();
    public static final PropertyDescriptor JARS = Descriptors.property("Staging Extra Jars")
            .description("A comma list of jars, or folders of jars, for a Staging Directory in an object store.")
            .dependsOn(DIRECTORY)
            .addValidator(Descriptors.parsedBy(jars -> tryOpening("", jars)))
            .build();

    public static final PropertyDescriptor KERBEROS = new PropertyDescriptor.Builder()
            .fromPropertyDescriptor(KerberosProperties.SERVICE)
            .description(
                    "The principal that writes to the Staging Directory. The connection pool has a login of its own.")
            .dependsOn(DIRECTORY)
            .build();

    private StagingProperties() {}

    public static boolean areSet(PropertyContext context) {
        return context.getProperty(DIRECTORY).isSet();
    }

    public static StagingDirectory open(PropertyContext context, UUID writer, Duration timeout, ComponentLog log) {
        return new StagingDirectory(
                HadoopSite.open(
                        Descriptors.text(context, RESOURCES),
                        Descriptors.text(context, JARS),
                        KerberosProperties.identity(context, KERBEROS, log::warn)),
                StagingDirectory.parse(Descriptors.text(context, DIRECTORY)),
                writer,
                timeout);
    }

    /** Returns the id by which a processor on this node knows its own folders after a kill. */
    public static UUID writer(StateManager state) throws IOException {
        String writer = state.getState(Scope.LOCAL).get(WRITER);
        if (writer == null) {
            writer = UUID.randomUUID().toString();
            // Without a cluster, NiFi keeps both scopes in one map.
            Map<String, String> all = new HashMap<>(state.getState(Scope.LOCAL).toMap());
            all.put(WRITER, writer);
            state.setState(all, Scope.LOCAL);
        }
        return UUID.fromString(writer);
    }

    private static void tryOpening(String siteFiles, String jars) {
        try {
            HadoopSite.open(siteFiles, jars, Identity.LOCAL).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
