package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.mysql.Node;
import io.hivesync.mysql.SourceSettings;
import io.hivesync.mysql.Tls;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A primary and its replica, whose binlog has other file names and, on MariaDB, another domain. */
public final class Pair implements AutoCloseable {
    public final MySqlServer primary;
    public final MySqlServer replica;
    private final OwnServers servers;
    private final String word;

    public Pair(Path folder) throws IOException {
        servers = new OwnServers(folder);
        primary = servers.start("primary", List.of("--log-slave-updates"));
        replica = servers.start("replica", replicaOptions("ON"));
        word = OwnServers.replicaWord(primary);
    }

    public static List<String> replicaOptions(String logsUpdates) {
        return List.of(
                "--server-id=2",
                "--log-bin=promoted",
                "--log-slave-updates=" + logsUpdates,
                "--loose-gtid-domain-id=7");
    }

    /** Brings both to an empty binlog, with replication running. What their tables hold may differ. */
    public void reset() throws IOException {
        for (MySqlServer server : List.of(primary, replica)) {
            server.start();
            Sources.run(server, "", "STOP " + word + "; RESET " + word + " ALL");
        }
        for (MySqlServer server : List.of(primary, replica)) {
            Binlogs.reset(server, server == primary ? 20 : 1);
            Sources.run(
                    server,
                    "",
                    "SET GLOBAL read_only = " + (server == replica)
                            + (Sources.isMariaDb(server) ? "; SET GLOBAL gtid_slave_pos = ''" : ""));
        }
        OwnServers.point(replica, primary);
        Sources.run(replica, "", "START " + word);
    }

    public void awaitReplica() throws IOException {
        String gtids = CaptureView.endOf(primary).gtids();
        String wait = Sources.isMariaDb(primary) ? "MASTER_GTID_WAIT" : "WAIT_FOR_EXECUTED_GTID_SET";
        try {
            assertThat(Sources.select(
                            replica, "SELECT " + wait + "('" + gtids + "', " + Mirror.PATIENCE.toSeconds() + ")"))
                    .containsExactly(List.of("0"));
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    public void stopReplication() throws IOException {
        awaitReplica();
        Sources.run(replica, "", "STOP " + word);
    }

    /** Makes the replica a primary, and leaves the old primary as it is. */
    public void promote() throws IOException {
        Sources.run(replica, "", "STOP " + word + "; RESET " + word + " ALL; SET GLOBAL read_only = OFF");
    }

    /** Returns settings that list both servers, the primary first. They go without TLS, whose handshake is slow under qemu. */
    public SourceSettings both() throws IOException {
        return both(primary.port());
    }

    /** Returns settings that list both servers, with the primary behind another port. */
    public SourceSettings both(int primaryPort) throws IOException {
        return new SourceSettings(
                Node.parseList("127.0.0.1:" + primaryPort + "," + replica.address()),
                MySqlServer.FLOW_USER,
                MySqlServer.FLOW_PASSWORD,
                Duration.ofSeconds(6),
                OptionalLong.empty(),
                new Tls(Tls.Mode.DISABLED, null, null),
                Optional.empty(),
                SourceSettings.USUAL_LARGEST_ROW);
    }

    @Override
    public void close() throws IOException {
        servers.close();
    }
}
