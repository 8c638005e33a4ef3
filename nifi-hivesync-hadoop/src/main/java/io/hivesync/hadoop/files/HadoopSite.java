package io.hivesync.hadoop.files;

import static org.apache.hadoop.fs.CommonConfigurationKeys.IPC_CLIENT_FALLBACK_TO_SIMPLE_AUTH_ALLOWED_KEY;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY;
import static org.apache.hadoop.fs.CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.util.Jars;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.net.StandardSocketFactory;

/** Holds one component's Hadoop configuration and file systems, which it shares with nothing else in the JVM. */
public final class HadoopSite implements Closeable {
    private final Configuration configuration;
    private final URLClassLoader classes;
    private final Identity identity;
    private final Map<String, FileSystem> fileSystems = new HashMap<>();

    private HadoopSite(Configuration configuration, URLClassLoader classes, Identity identity) {
        this.configuration = configuration;
        this.classes = classes;
        this.identity = identity;
    }

    /**
     * Opens a site for a user. The files and the jars are comma lists, and either may be empty.
     *
     * @param extraJars jars, or folders of jars, with further file systems
     * @throws IllegalArgumentException which names the file that cannot be read
     */
    public static HadoopSite open(String siteFiles, String extraJars, Identity identity) {
        Configuration configuration = new Configuration();
        URLClassLoader classes = new URLClassLoader(
                Jars.in(extraJars, empty -> {
                    throw Jars.refusal(empty);
                }),
                HadoopSite.class.getClassLoader());
        configuration.setClassLoader(classes);
        addFiles(configuration, siteFiles);
        configuration.setClass("fs.file.impl", PlainLocalFiles.class, FileSystem.class);
        acceptPlainServers(configuration);
        return new HadoopSite(configuration, classes, identity);
    }

    /** Adds a comma list of files, or throws an {@link IllegalArgumentException} that names the bad one. */
    public static void addFiles(Configuration site, String commaList) {
        Arrays.stream(commaList.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .forEach(name -> addFile(site, new File(name).getAbsoluteFile()));
    }

    private static void addFile(Configuration site, File file) {
        if (!file.isFile() || !file.canRead()) {
            throw new IllegalArgumentException("Cannot read the file " + file
                    + ". Give the path of an XML file, such as hive-site.xml, that NiFi may read on every node.");
        }
        try {
            site.addResource(new Path(file.toURI()));
            site.size(); // Hadoop parses on first use.
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    file + " is not a Hadoop XML configuration: " + e.getMessage()
                            + ". Copy it from the cluster again.",
                    e);
        }
    }

    // Once any component has logged in, Hadoop expects Kerberos of every NameNode, also of a site that has none.
    private static void acceptPlainServers(Configuration site) {
        if (!site.getTrimmed(HADOOP_SECURITY_AUTHENTICATION).equalsIgnoreCase("kerberos")) {
            site.setBoolean(IPC_CLIENT_FALLBACK_TO_SIMPLE_AUTH_ALLOWED_KEY, true);
        }
        String sockets = site.getTrimmed(HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY);
        if (site.getBoolean(IPC_CLIENT_FALLBACK_TO_SIMPLE_AUTH_ALLOWED_KEY, false)
                && StandardSocketFactory.class.getName().equals(sockets)) {
            site.set(HADOOP_RPC_SOCKET_FACTORY_CLASS_DEFAULT_KEY, LenientSockets.class.getName());
        }
    }

    public Identity identity() {
        return identity;
    }

    public Configuration configuration() {
        return configuration;
    }

    /** Returns the path's file system, which stays open as long as the site. Ask again for each use, because that renews the login. */
    public FileSystem fileSystem(Path path) throws IOException {
        identity.keepValid();
        return fileSystem(path.toUri());
    }

    private synchronized FileSystem fileSystem(URI uri) throws IOException {
        String root = uri.getScheme() + "://" + uri.getAuthority();
        FileSystem known = fileSystems.get(root);
        if (known == null) {
            known = connect(uri);
            fileSystems.put(root, known);
        }
        return known;
    }

    private FileSystem connect(URI uri) throws IOException {
        try {
            return identity.run(() -> FileSystem.newInstance(uri, configuration));
        } catch (RuntimeException | LinkageError e) {
            throw new IOException(
                    "Cannot open the file system of " + uri + ": " + e.getMessage()
                            + ". Give the cluster's core-site.xml and hdfs-site.xml, and for an object store its jars.",
                    e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (classes) {
            for (FileSystem fileSystem : fileSystems.values()) {
                fileSystem.close();
            }
        }
    }

    /**
     * Gives Hadoop's standard socket factory another class name. Hadoop keeps one RPC client for each factory class, and the first
     * configuration to use it decides whether that client accepts a server without Kerberos.
     */
    static final class LenientSockets extends StandardSocketFactory {}

    /** Writes local files without checksum files, and without the chmod process that Hadoop's own class starts for each file. */
    static final class PlainLocalFiles extends RawLocalFileSystem {
        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            java.nio.file.Path file = pathToFile(path).toPath();
            // A folder keeps the set-group-id bit that it inherited, as it does under chmod.
            int inherited = (int) Files.getAttribute(file, "unix:mode") & 02000;
            Files.setAttribute(file, "unix:mode", permission.toShort() | inherited);
        }
    }
}
