package io.hivesync.sandbox.bench;

import io.hivesync.mysql.FilePosition;
import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Terminal;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.SourceKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Times Debezium and the bare binlog library, each in a JVM of its own with NiFi's JDK and heap. */
final class Peers {
    private static final String PROGRAM = "Peer.java";
    private static final String SETTINGS = "debezium.properties";
    private static final String RESULT = "nanos ";

    private Peers() {}

    static Measurement snapshot(Rig rig, Items table, int rows) throws IOException {
        return time(rig, "Debezium with no sink, snapshot", "snapshot", table, new FilePosition("", 0), rows);
    }

    static Measurement stream(Rig rig, String what, Items table, FilePosition from, int rows) throws IOException {
        return time(rig, "Debezium with no sink, " + what, "stream", table, from, rows);
    }

    static Measurement library(Rig rig, Items table, FilePosition from, int rows) throws IOException {
        return time(rig, "Ceiling: the binlog library only decoding", "library", table, from, rows);
    }

    private static Measurement time(Rig rig, String what, String way, Items table, FilePosition from, int rows)
            throws IOException {
        Terminal.say("  " + what);
        String pom = Resources.read(Peers.class, "peers.pom.xml");
        Path jars = Cache.entry("peers", pom, empty -> MavenArtifacts.copy(pom, empty));
        Path folder = Files.createTempDirectory("hivesync-peer");
        try {
            Resources.copy(Peers.class, PROGRAM, folder);
            Files.writeString(folder.resolve(SETTINGS), settings(rig.stack().mysql(), table));
            ProcessBuilder peer = new ProcessBuilder(
                    rig.stack().nifi().line().jdk().java(),
                    "-Xms1g",
                    "-Xmx1g",
                    "-XX:+UseSerialGC",
                    "-cp",
                    jars + "/*",
                    PROGRAM,
                    SETTINGS,
                    way,
                    String.valueOf(2 * rig.warmUpRows()),
                    String.valueOf(rows),
                    from.file(),
                    String.valueOf(from.offset()));
            rig.awaitQuiet();
            String result = Programs.run(peer.directory(folder.toFile()))
                    .lines()
                    .filter(line -> line.startsWith(RESULT))
                    .findFirst()
                    .orElseThrow();
            return new Measurement(what, rows, Duration.ofNanos(Long.parseLong(result.substring(RESULT.length()))));
        } finally {
            Folders.delete(folder);
        }
    }

    private static String settings(MySqlServer server, Items table) throws IOException {
        return Resources.read(Peers.class, SETTINGS)
                .replace(
                        "@connector@",
                        server.source() == SourceKind.MARIADB ? "mariadb.MariaDbConnector" : "mysql.MySqlConnector")
                .replace("@port@", String.valueOf(server.port()))
                .replace("@database@", table.database())
                .replace("@table@", table.name());
    }
}
