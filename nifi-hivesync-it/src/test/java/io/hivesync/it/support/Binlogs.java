package io.hivesync.it.support;

import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Handles the source's binlog files and the positions in them. */
public final class Binlogs {
    private Binlogs() {}

    /** Deletes every file and all GTIDs. */
    public static void reset(MySqlServer source, int firstFileNumber) throws IOException {
        // Newer MariaDBs refuse while a reader is connected, and a closed one lingers until its next heartbeat.
        Poll.until("the binlog's readers to go", Mirror.PATIENCE, () -> {
            return Sources.select(
                            source, "SELECT 1 FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog Dump%'")
                    .isEmpty();
        });
        boolean renamed =
                !Sources.isMariaDb(source) && !source.source().toString().equals("mysql-8.0");
        Sources.run(source, "", (renamed ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER") + " TO " + firstFileNumber);
    }

    /** Deletes all that has been logged. */
    public static void purge(MySqlServer source) throws IOException {
        Sources.run(source, "", "FLUSH BINARY LOGS");
        purgeBeforeLast(source);
    }

    public static void purgeBeforeLast(MySqlServer source) throws IOException {
        // A file stays until its last reader has gone and its commits are on disk.
        Poll.until("the purge", Mirror.PATIENCE, () -> {
            Sources.run(source, "", "PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY");
            return Sources.select(source, "SHOW BINARY LOGS").size() == 1;
        });
    }

    /** A capture state as a server without GTIDs leaves it. */
    public static Map<String, String> withoutGtids(Map<String, String> state) {
        Map<String, String> rest = new HashMap<>(state);
        rest.remove("binlog.gtids");
        return rest;
    }
}
