package io.hivesync.sandbox.hdfs;

import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.download.OldJdk;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Server;
import io.hivesync.sandbox.host.SiteXml;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Hadoop's mini cluster, in a JVM of its own. It runs only once a test starts it. */
public final class HdfsServer extends Server {
    private static final String MAIN = "HdfsMain.java";
    private static final String READY = "ready";

    private Map<String, String> extraSettings = Map.of();

    public HdfsServer(Home home, Lifetime lifetime) {
        super("hdfs", home, lifetime);
    }

    @Override
    public String address() throws IOException {
        return "hdfs://127.0.0.1:" + home.port("hdfs");
    }

    /** A core-site.xml that makes this the default file system. */
    public Path siteFile() {
        return folder.resolve("core-site.xml");
    }

    /** Settings for the next start, which also go into the {@link #siteFile}. */
    public void configure(Map<String, String> settings) {
        extraSettings = Map.copyOf(settings);
    }

    /** The HiveQL by which Hive 4 makes a database that keeps its tables here. */
    public String createDatabase(String name) throws IOException {
        return "CREATE DATABASE %1$s LOCATION '%2$s/external/%1$s.db' MANAGEDLOCATION '%2$s/warehouse/%1$s.db';"
                .formatted(name, address());
    }

    @Override
    protected ProcessBuilder prepare() throws IOException {
        String pom = Resources.read(HdfsServer.class, "hdfs.pom.xml");
        Path jars = Cache.entry("hdfs", pom, target -> {
            Terminal.say("Downloading HDFS with Maven (up to 75 MB)");
            MavenArtifacts.copy(pom, target);
        });
        int port = home.claimPort("hdfs");
        Map<String, String> settings = new TreeMap<>(Map.of("fs.defaultFS", address(), "dfs.replication", "1"));
        settings.putAll(extraSettings);
        Files.writeString(siteFile(), SiteXml.of(settings));
        // HDFS's defaults would override the first file.
        Files.writeString(folder.resolve("hdfs-site.xml"), SiteXml.of(extraSettings));
        Files.deleteIfExists(folder.resolve(READY));
        Folders.recreate(folder.resolve("tmp"));
        Resources.copy(HdfsServer.class, MAIN, folder);
        Resources.copy(HdfsServer.class, "log4j.properties", folder);
        ProcessBuilder server = new ProcessBuilder(
                OldJdk.obtain().java(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=tmp",
                "-Dlog4j.configuration=file:log4j.properties",
                "-cp",
                ".:" + jars + "/*");
        server.command().addAll(jvmOptions());
        server.command().addAll(List.of(MAIN, String.valueOf(port), READY));
        server.environment().keySet().removeIf(name -> name.startsWith("HADOOP_"));
        return server;
    }

    @Override
    protected boolean isReady() {
        return Files.exists(folder.resolve(READY));
    }
}
