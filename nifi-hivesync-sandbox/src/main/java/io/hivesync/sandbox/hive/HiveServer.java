package io.hivesync.sandbox.hive;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.sandbox.download.OldJdk;
import io.hivesync.sandbox.host.CleanPath;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Server;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HiveServer2 with its metastore, ACID tables and compaction, running its jobs in local mode. */
public final class HiveServer extends Server {
    /** The user of the flows. At a strict site it has only the documented grants. */
    public static final String USER = "etl";

    static final String ADMINISTRATOR = "hive";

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
    private final StrictSite strict;
    private Map<String, String> extraSettings = Map.of();
    private String urlOptions = "";
    private List<Path> extraJars = List.of();

    public HiveServer(Home home, Lifetime lifetime) {
        super("hive", home, lifetime);
        zooKeeper = new ZooKeeperServer(home, lifetime);
        strict = new StrictSite(home, lifetime);
    }

    public Site site() throws IOException {
        return Site.named(home.setting("site").orElse(Site.PLAIN.toString()));
    }

    /** The MariaDB of a strict site's metastore. */
    public MySqlServer metastoreDatabase() {
        return strict.database();
    }

    /** The addresses of a strict site's HDFS clusters. The first has the warehouse. */
    public List<String> fileSystems() throws IOException {
        return strict.fileSystems();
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

    /** The folder that holds the external tables of a database, which a lake's are. */
    public Path externalFolder(String database) {
        return folder.resolve("external/" + database + ".db");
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

    public Connection connectAsAdministrator() throws IOException, SQLException {
        requireRunning();
        Connection connection = DriverManager.getConnection(address(), ADMINISTRATOR, "");
        if (site() == Site.STRICT) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET ROLE ADMIN");
            }
        }
        return connection;
    }

    /** Runs a script in one session of the flows' user, with no strict mode. Returns its rows with tabs between the values. */
    public List<String> run(String script) throws IOException, SQLException {
        return ScriptSession.run(connect(), (site() == Site.STRICT ? "SET hive.mapred.mode=nonstrict;" : "") + script);
    }

    public List<String> runAsAdministrator(String script) throws IOException, SQLException {
        return ScriptSession.run(connectAsAdministrator(), script);
    }

    /** Does what a strict site's administrator is asked to: makes a housekeeping database for the flows' user. */
    public void prepareHousekeeping(String database) throws IOException {
        try {
            if (site() == Site.STRICT && !runAsAdministrator("SHOW DATABASES").contains(database)) {
                runAsAdministrator(strict.housekeepingFor(USER, database, line()));
            }
        } catch (SQLException e) {
            throw new StackException("Cannot create the housekeeping database: " + e.getMessage(), e);
        }
    }

    /** Drops a database with its tables. A DROP that waited for a compaction would deadlock with it, so it tries again instead. */
    public void dropDatabase(String name) throws IOException {
        Poll.until("a moment to drop " + name, Duration.ofMinutes(5), () -> {
            try {
                String impatient = site() == Site.PLAIN ? "SET hive.lock.numretries=1;" : "";
                runAsAdministrator(impatient + "DROP DATABASE IF EXISTS " + name + " CASCADE");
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

    /** Drops a database of Iceberg or Hudi tables with their files. This HiveServer2 has no handler for them, so the metastore does it. */
    public void dropLakeDatabase(String name) throws IOException {
        askMetastore(client -> {
            if (client.get_databases(name).contains(name)) {
                for (String table : client.get_all_tables(name)) {
                    client.drop_table(name, table, false);
                }
                client.drop_database(name, false, false);
            }
            return true;
        });
        Folders.delete(externalFolder(name));
    }

    public <T> T askMetastore(Metastore.Query<T> query) throws IOException {
        try (HadoopSite site = HadoopSite.open("", "", Identity.LOCAL);
                Metastore metastore =
                        new Metastore(site.configuration(), metastoreUri(), Identity.LOCAL, Clock.SYSTEM)) {
            return metastore.ask(query);
        }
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

    /** Restarts with further jars, which the server's local tasks would not get from ADD JAR. */
    public void restartWithJars(List<Path> jars) throws IOException {
        stop();
        extraJars = List.copyOf(jars);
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
        extraJars = List.of();
    }

    /** Stops Hive, and the servers of a strict site that {@link #stop} leaves running. */
    public void stopSite() throws IOException {
        stop();
        strict.stop();
    }

    @Override
    protected ProcessBuilder prepare() throws IOException {
        Jdk jdk = OldJdk.obtain();
        HiveDistribution hive = HiveDistribution.obtain(line());
        Path conf = Folders.recreate(folder.resolve("conf"));
        Folders.recreate(folder.resolve("tmp"));
        Map<String, String> settings = new HashMap<>();
        String classPath = "conf:" + hive.classPath();
        if (site() == Site.STRICT) {
            StrictDistribution additions = StrictDistribution.obtain(hive);
            settings.putAll(strict.start(additions));
            classPath += ":" + additions.classPath();
        }
        settings.putAll(extraSettings);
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
        server.environment()
                .put(
                        "CLASSPATH",
                        classPath + extraJars.stream().map(jar -> ":" + jar).collect(joining()));
        return server;
    }

    private static void compileMain(Path conf, HiveDistribution hive) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (String source : Iterables.concat(SOURCES, hive.line().ownSources())) {
            copies.add(Files.writeString(
                    conf.resolve(Path.of(source).getFileName()), Resources.read(HiveServer.class, source)));
        }
        hive.compile(copies, conf, ".");
    }

    @Override
    protected boolean isReady() throws IOException {
        return listens(metastorePort()) && listens(port());
    }
}
