import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.derby.tools.ij;
import org.apache.hadoop.conf.Configuration;
import org.apache.hive.service.server.HiveServer2;

/** Runs HiveServer2 and the metastore, with its compactor, in one JVM. Compiled against the server's own jars. */
public final class HiveMain {
    private static final Path METASTORE = Path.of("metastore");
    private static final String DERBY_CLEAN_SHUTDOWN = "08006";

    private HiveMain() {}

    /** Takes the metastore's port, and then the scripts that make its schema. */
    static void run(String[] args) throws Throwable {
        Thread.currentThread().setUncaughtExceptionHandler((thread, cause) -> {
            cause.printStackTrace();
            Runtime.getRuntime().halt(1);
        });

        if (isOnDerby() && !Files.exists(METASTORE)) {
            createMetastore(List.of(args).subList(1, args.length));
        }
        abortOpenTransactions();
        HiveServer2.main(new String[0]);
        Release.serveMetastore(Integer.parseInt(args[0]));
    }

    static boolean isOnDerby() {
        return setting("ConnectionURL").startsWith("jdbc:derby:");
    }

    // This loads none of Hive's own classes, which may still have to be patched.
    private static String setting(String name) {
        Configuration site = new Configuration(false);
        site.addResource("hive-site.xml");
        return site.get("javax.jdo.option." + name, "APP");
    }

    /** What is open now belonged to a server that was killed, and need not wait for its timeout. */
    private static void abortOpenTransactions() throws SQLException {
        try (Connection metastore = DriverManager.getConnection(
                        setting("ConnectionURL"), setting("ConnectionUserName"), setting("ConnectionPassword"));
                Statement statement = metastore.createStatement()) {
            statement.executeUpdate("UPDATE TXNS SET TXN_STATE = 'a' WHERE TXN_STATE = 'o'");
            // Older releases lack some of these tables.
            for (String table : List.of("HIVE_LOCKS", "MIN_HISTORY_LEVEL", "MIN_HISTORY_WRITE_ID")) {
                if (metastore.getMetaData().getTables(null, null, table, null).next()) {
                    statement.executeUpdate("DELETE FROM " + table);
                }
            }
        }
    }

    /** Builds the database under another name, so that an interrupted start leaves no half of one. */
    private static void createMetastore(List<String> scripts) throws IOException, SQLException {
        Path draft = Files.createTempDirectory(Path.of("tmp"), "metastore").resolve("db");
        try (Connection derby = DriverManager.getConnection("jdbc:derby:" + draft + ";create=true")) {
            for (String name : scripts) {
                try (InputStream script = Files.newInputStream(Path.of(name))) {
                    int errors = ij.runScript(derby, script, "UTF-8", OutputStream.nullOutputStream(), "UTF-8");
                    if (errors != 0) {
                        throw new SQLException(errors + " statements of " + name + " failed");
                    }
                }
            }
        }
        try {
            DriverManager.getConnection("jdbc:derby:" + draft + ";shutdown=true");
        } catch (SQLException e) {
            if (!DERBY_CLEAN_SHUTDOWN.equals(e.getSQLState())) {
                throw e;
            }
        }
        Files.move(draft, METASTORE);
    }
}
