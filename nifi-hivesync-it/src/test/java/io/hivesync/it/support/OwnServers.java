package io.hivesync.it.support;

import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Source servers beside the stack's, of the kind that -Dhivesync.source names. */
public final class OwnServers implements AutoCloseable {
    private final Path folder;
    private final List<MySqlServer> started = new ArrayList<>();

    public OwnServers(Path folder) {
        this.folder = folder;
    }

    public MySqlServer start(String name, List<String> options) throws IOException {
        Home home = new Home(folder.resolve(name));
        MySqlServer server = new MySqlServer(home, Lifetime.THIS_JVM);
        String kind = System.getProperty("hivesync.source", server.source().toString());
        home.exclusively(() -> home.set("source", kind));
        started.add(server);
        server.restart(options);
        return server;
    }

    /** The word for a replica in START, STOP and RESET. */
    public static String replicaWord(MySqlServer server) throws IOException {
        return Sources.isMariaDb(server) ? "SLAVE" : "REPLICA";
    }

    /** Has a server replicate another by GTID, from its next START. */
    public static void point(MySqlServer replica, MySqlServer source) throws IOException {
        // The source's reader for a stopped replica lingers until its next heartbeat.
        String login = " SOURCE_HEARTBEAT_PERIOD = 0.1, SOURCE_HOST = '127.0.0.1', SOURCE_PORT = " + source.port()
                + ", SOURCE_USER = 'root', ";
        Sources.run(
                replica,
                "",
                Sources.isMariaDb(source)
                        ? "CHANGE MASTER TO" + login.replace("SOURCE", "MASTER") + "MASTER_USE_GTID = slave_pos"
                        : "CHANGE REPLICATION SOURCE TO" + login
                                + "SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1");
    }

    @Override
    public void close() throws IOException {
        for (MySqlServer server : started) {
            server.kill();
        }
    }
}
