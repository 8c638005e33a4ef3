package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.hdfs.HdfsServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.SourceKind;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * What Hive needs to run as it does at companies: a MariaDB of its own for the metastore, an HDFS for the warehouse, another for housekeeping databases, and the
 * settings in strict/site.properties.
 */
final class StrictSite {
    private static final String NEW_METASTORE = """
        DROP DATABASE IF EXISTS metastore;
        CREATE DATABASE metastore CHARACTER SET latin1;
        CREATE USER IF NOT EXISTS metastore@'%' IDENTIFIED BY 'metastore';
        GRANT ALL ON metastore.* TO metastore@'%';
        """;

    private final Home home;
    private final MySqlServer database;
    private final HdfsServer hdfs;
    private final HdfsServer otherHdfs;

    StrictSite(Home stack, Lifetime lifetime) {
        home = new Home(stack.resolve("site"));
        database = new MySqlServer(home, lifetime);
        hdfs = new HdfsServer(home, lifetime);
        otherHdfs = new HdfsServer(new Home(home.resolve("other")), lifetime);
    }

    List<String> fileSystems() throws IOException {
        return List.of(hdfs.address(), otherHdfs.address());
    }

    MySqlServer database() {
        return database;
    }

    /** Returns the administrator's HiveQL that makes a housekeeping database on the other HDFS, and gives it to a user. */
    String housekeepingFor(String user, String name, HiveLine line) throws IOException {
        String folder = otherHdfs.address() + "/warehouse/" + name + ".db";
        String create = line == HiveLine.FOUR
                ? otherHdfs.createDatabase(name)
                : "CREATE DATABASE " + name + " LOCATION '" + folder + "';";
        // Even an administrator may name only a folder that HDFS lets that user write.
        return "dfs -mkdir -p %1$s/warehouse %1$s/external; dfs -chown %2$s %1$s/warehouse %1$s/external;"
                        .formatted(otherHdfs.address(), HiveServer.ADMINISTRATOR)
                + create
                + "ALTER DATABASE %1$s SET OWNER USER %2$s; dfs -chown %2$s %3$s".formatted(name, user, folder);
    }

    /** Starts the servers unless they run, and returns Hive's settings. */
    Map<String, String> start(StrictDistribution distribution) throws IOException {
        home.exclusively(() -> home.set("source", SourceKind.MARIADB.toString()));
        // To check a user's right to a folder, Hive acts as that user.
        String proxy = "hadoop.proxyuser." + System.getProperty("user.name");
        for (HdfsServer each : List.of(hdfs, otherHdfs)) {
            each.configure(Map.of(proxy + ".hosts", "*", proxy + ".groups", "*"));
            each.launch();
        }
        database.start();
        // With the gap locks of the default level, the metastore's threads block each other as they first take their
        // mutexes.
        database.run("SET GLOBAL TRANSACTION ISOLATION LEVEL READ COMMITTED");
        if (home.setting("schema").isEmpty()) {
            database.run(NEW_METASTORE);
            database.run(distribution.schema(), "metastore");
            home.exclusively(() -> home.set("schema", "made"));
        }
        hdfs.awaitReady();
        otherHdfs.awaitReady();
        Map<String, String> settings = HiveSite.read("strict/site.properties");
        settings.put(
                "javax.jdo.option.ConnectionURL",
                "jdbc:mysql://" + database.address() + "/metastore?useMysqlMetadata=true");
        settings.put("hive.metastore.warehouse.dir", hdfs.address() + "/warehouse");
        settings.put("hive.metastore.warehouse.external.dir", hdfs.address() + "/external");
        return settings;
    }

    void stop() throws IOException {
        hdfs.stop();
        otherHdfs.stop();
        database.stop();
    }
}
