package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.download.OldJdk;
import io.hivesync.sandbox.host.CleanPath;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Server;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HiveServer2 with its metastore, ACID tables and compaction, running its jobs in local mode. */
public final class HiveServer extends Server {
    public static final String USER = "hive";

    private static final List<String> SOURCES = List.of("HiveMain.java", "OneDagAtATime.java", "Patches.java");
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.io",
            "java.lang",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.regex",
            "sun.nio.ch");

    private final ZooKeeperServer zooKeeper;
    private Map<String, String> extraSettings = Map.of();
    private String urlOptions = "";

    public HiveServer(Home home, Lifetime lifetime) {
        super("hive", home, lifetime);
        zooKeeper = new ZooKeeperServer(home, lifetime);
    }

    public HiveLine line() throws IOException {
        return HiveLine.named(home.setting("hive").orElse(HiveLine.FOUR.toString()));
    }

    /** The JDBC URL. */
    @Override
    public String address() throws IOException {
        return "jdbc:hive2://127.0.0.1:" + port() + "/default" + urlOptions;
    }

    public int port() throws IOException {
        return home.port("hive");
    }

    public int metastorePort() throws IOException {
        return home.port("metastore");
    }

    public String metastoreUri() throws IOException {
        return "thrift://127.0.0.1:" + metastorePort();
    }

    /** The folder that holds the managed tables of a database. */
    public Path databaseFolder(String database) {
        return folder.resolve("warehouse/" + database + ".db");
    }

    /** A place for staged files that NiFi and Hive both reach. Hive must have been started. */
    public Path stagingDirectory() throws IOException {
        return CleanPath.create(home).resolve("staging");
    }

    public Path siteFile() {
        return folder.resolve("conf/hive-site.xml");
    }

    public Connection connect() throws IOException, SQLException {
        requireRunning();
        return DriverManager.getConnection(address(), USER, "");
    }

    /** Runs a script in one session, and returns its rows with tabs between the values. */
    public List<String> run(String script) throws IOException, SQLException {
        List<String> rows = new ArrayList<>();
        try (ScriptSession session = new ScriptSession(connect(), rows::add)) {
            HiveScript statements = new HiveScript(new StringReader(script));
            for (String statement = statements.next(); statement != null; statement = statements.next()) {
                session.execute(statement);
            }
        }
        return rows;
    }

    /** Drops a database with its tables. A DROP that waited for a compaction would deadlock with it, so it tries again instead. */
    public void dropDatabase(String name) throws IOException {
        Poll.until("a moment to drop " + name, Duration.ofMinutes(5), () -> {
            try {
                run("SET hive.lock.numretries=1; DROP DATABASE IF EXISTS " + name + " CASCADE");
                return true;
            } catch (SQLException e) {
                if (!String.valueOf(e.getMessage()).contains("lock")) {
                    throw new StackException("Cannot drop " + name + ": " + e.getMessage(), e);
                }
                return false;
            }
        });
        // Hive 4.0.1 can leave the folder of a database of very many tables, and then refuses to make that database
        // again.
        Files.deleteIfExists(databaseFolder(name));
    }

    /** Restarts with settings on top of the usual ones. An empty map brings the usual server back. */
    public void restart(Map<String, String> settings) throws IOException {
        restart(settings, "");
    }

    /** Restarts with settings that ask more of a client, such as a login. The options are added to the {@link #address}. */
    public void restart(Map<String, String> settings, String options) throws IOException {
        stop();
        urlOptions = options;
        extraSettings = Map.copyOf(settings);
        start();
    }

    /** Restarts Hive 4 with the HTTP transport beside the binary one, and returns the JDBC URL for HTTP. */
    public String restartWithHttp() throws IOException {
        stop();
        int port = home.claimPort("hive-http");
        restart(Map.of("hive.server2.transport.mode", "all", "hive.server2.thrift.http.port", String.valueOf(port)));
        Poll.until("Hive's HTTP port", Duration.ofMinutes(1), () -> listens(port));
        return "jdbc:hive2://127.0.0.1:" + port + "/default;transportMode=http;httpPath=cliservice";
    }

    /** Restarts as a server that registers with a ZooKeeper, and returns the JDBC URL that discovers it. */
    public String restartWithZooKeeper() throws IOException {
        stop();
        zooKeeper.start();
        extraSettings = Map.of(
                "hive.server2.support.dynamic.service.discovery", "true", "hive.zookeeper.quorum", zooKeeper.address());
        start();
        return "jdbc:hive2://" + zooKeeper.address()
                + "/default;serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=hiveserver2";
    }

    @Override
    public void stop() throws IOException {
        super.stop();
        zooKeeper.stop();
        extraSettings = Map.of();
        urlOptions = "";
    }

    @Override
    protected ProcessBuilder prepare() throws IOException {
        Jdk jdk = OldJdk.obtain();
        HiveDistribution hive = HiveDistribution.obtain(line());
        Path conf = Folders.recreate(folder.resolve("conf"));
        Folders.recreate(folder.resolve("tmp"));
        Map<String, String> settings = new HashMap<>(extraSettings);
        settings.put("hive.server2.thrift.port", String.valueOf(home.claimPort("hive")));
        Path data = CleanPath.create(home).resolve(name());
        HiveSite.write(hive.line(), conf, data, settings);
        compileMain(conf, hive);

        ProcessBuilder server = new ProcessBuilder(
                jdk.java(),
                "-Xmx3g",
                "-XX:+UseParallelGC",
                // Short statements never repay the optimizing compiler for the cores that it takes.
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                // The metastore tries again after a deadlock, which Derby would take 20 seconds to look for.
                "-Dderby.locks.deadlockTimeout=0",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + data.resolve("tmp"));
        OPENED_PACKAGES.forEach(name -> server.command().add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        server.command().addAll(jvmOptions());
        server.command().addAll(List.of("Release", String.valueOf(home.claimPort("metastore"))));
        server.command().addAll(hive.schemaScripts());
        // These would point the server at the user's real cluster.
        server.environment().keySet().removeIf(name -> name.matches("(HADOOP|HIVE|METASTORE|TEZ)_.*"));
        server.environment().put("CLASSPATH", "conf:" + hive.classPath());
        return server;
    }

    private static void compileMain(Path conf, HiveDistribution hive) throws IOException {
        String javac = Path.of(System.getProperty("java.home"), "bin/javac").toString();
        ProcessBuilder compiler =
                new ProcessBuilder(javac, "-J-XX:TieredStopAtLevel=1", "--release", "17", "-proc:none");
        List<String> sources = new ArrayList<>(SOURCES);
        sources.addAll(hive.line().ownSources());
        for (String source : sources) {
            Path copy = conf.resolve(Path.of(source).getFileName());
            Files.writeString(copy, Resources.read(HiveServer.class, source));
            compiler.command().add(copy.toString());
        }
        compiler.environment().put("CLASSPATH", hive.classPath());
        Programs.run(compiler.directory(conf.toFile()));
    }

    @Override
    protected boolean isReady() throws IOException {
        return listens(metastorePort()) && listens(port());
    }
}
