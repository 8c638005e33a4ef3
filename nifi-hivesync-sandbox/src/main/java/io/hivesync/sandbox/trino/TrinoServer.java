package io.hivesync.sandbox.trino;

import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.hive.ScriptSession;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Server;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** One Trino node with the catalogs hive, iceberg and hudi, all on the stack's metastore. It runs only once something asks it. */
public final class TrinoServer extends Server {
    private static final String MAIN = "TrinoMain.java";
    private static final String READY = "ready";
    private static final int JDK = 25;

    private final HiveServer hive;

    public TrinoServer(Home home, Lifetime lifetime, HiveServer hive) {
        super("trino", home, lifetime);
        this.hive = hive;
    }

    /** The JDBC URL. */
    @Override
    public String address() throws IOException {
        return "jdbc:trino://127.0.0.1:" + home.port("trino");
    }

    /** Starts the server unless it runs, and opens a session in UTC whose names are those of this format's catalog. */
    public Connection connect(TableFormat format) throws IOException, SQLException {
        hive.requireRunning();
        start();
        return DriverManager.getConnection(address() + "/" + format + "/default?timezone=UTC", HiveServer.USER, null);
    }

    /** Runs a script in one session, and returns its rows with tabs between the values. */
    public List<String> run(TableFormat format, String script) throws IOException, SQLException {
        return ScriptSession.run(connect(format), script);
    }

    @Override
    protected ProcessBuilder prepare() throws IOException {
        Jdk jdk = Jdk.find(JDK, Integer.MAX_VALUE)
                .orElseThrow(() -> new StackException("Trino needs a JDK " + JDK
                        + " or later. Install one, or name it in a variable that begins with JAVA_HOME."));
        String pom = Resources.read(TrinoServer.class, "trino.pom.xml");
        Path jars = Cache.entry("trino", pom, target -> {
            Terminal.say("Downloading Trino with Maven (up to 450 MB)");
            MavenArtifacts.copy(pom, target);
        });
        Files.deleteIfExists(folder.resolve(READY));
        Folders.recreate(folder.resolve("tmp"));
        Resources.copy(TrinoServer.class, MAIN, folder);
        ProcessBuilder server = new ProcessBuilder(
                jdk.java(),
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-Duser.timezone=UTC",
                "-Djdk.attach.allowAttachSelf=true",
                "--add-modules=jdk.incubator.vector",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                jars + "/*");
        server.command().addAll(jvmOptions());
        server.command().addAll(List.of(MAIN, String.valueOf(home.claimPort("trino")), hive.metastoreUri(), READY));
        server.environment().keySet().removeIf(name -> name.matches("(HADOOP|AWS)_.*"));
        return server;
    }

    @Override
    protected boolean isReady() {
        return Files.exists(folder.resolve(READY));
    }
}
