package io.hivesync.mysql.capture.failover;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.ReplicationRole;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.GtidSets;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.tables.TrackedTable;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Looks for signs that the server keeps changes out of its binlog. Nothing tells which tables they touch, so every
 * table is copied again, and capture stops for as long as the cause lasts.
 */
public final class BinlogGaps {
    private final RunContext run;
    private final SourceServer server;
    private String replicated = "";

    public BinlogGaps(RunContext run) {
        this.run = run;
        this.server = run.server;
    }

    /** Returns the setting by which a server keeps changes out of its binlog, with the remedy, if there is one. */
    static Optional<String> causeOn(SourceServer server) throws SQLException {
        if (server.binlogStatus().filtered()) {
            return Optional.of(server + " has binlog_do_db or binlog_ignore_db set. These go by a session's default"
                    + " database, so a TRUNCATE or an ALTER of any table can be missing from the binlog. Start the server"
                    + " without them, and choose databases with Database/Schema Name Pattern.");
        }
        return logsReplication(server) || !ReplicationRole.of(server).replicates()
                ? Optional.empty()
                : Optional.of(unloggedReplication(server));
    }

    private static boolean logsReplication(SourceServer server) {
        return BinlogSettings.logsWhatItReplicates(server::variable);
    }

    private static String unloggedReplication(SourceServer server) {
        return server + " does not log what it replicates. Start it with log_slave_updates=ON, or name its primary in"
                + " MySQL Nodes.";
    }

    /** Must be called before a run reads its first event. */
    public void open() throws SQLException, InterruptedException {
        replicated = replicatedUnlogged();
        stopFor(causeOn(server));
        takeUnlogged();
    }

    /** Must be called every few seconds, since replication can be started or a dump loaded at any time. */
    public void look() throws SQLException, InterruptedException {
        if (server.isMariaDb()) {
            String now = replicatedUnlogged();
            if (!now.isEmpty() && !now.equals(replicated)) {
                stopFor(Optional.of(unloggedReplication(server)));
            }
            replicated = now;
        } else {
            if (!logsReplication(server)) {
                stopFor(causeOn(server));
            }
            takeUnlogged();
        }
    }

    private String replicatedUnlogged() throws SQLException {
        return server.isMariaDb() && !logsReplication(server) ? GtidSets.replicatedUnlogged(server) : "";
    }

    // The state first records that every table needs a copy, so that the copies happen once the cause is removed.
    private void stopFor(Optional<String> cause) throws SQLException, InterruptedException {
        if (cause.isPresent()) {
            if (!run.tables.all().stream().allMatch(TrackedTable::wantsCopy)) {
                run.tables.all().forEach(TrackedTable::loseTrack);
                run.outbox.flush();
            }
            throw new CaptureException(cause.get() + " Every table is then copied again.");
        }
    }

    private void takeUnlogged() throws SQLException {
        String unlogged = run.reader.takeUnlogged();
        if (!unlogged.isEmpty()) {
            run.host.warn(
                    server + " has taken in the transactions " + unlogged + " without logging them, as when a dump is"
                            + " loaded. Every table needs a new copy. If the load is still under way, verify the tables after it.");
            run.tables.all().forEach(TrackedTable::loseTrack);
            run.outbox.changed();
        }
    }
}
