package io.hivesync.mysql.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.GtidSets;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.util.Alarm;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Checks by GTIDs whether a replica's rows can serve a copy. When they were read, the replica must have been past the
 * copy's point and the table's last DDL. It must not have been past the part of the binlog that capture has searched
 * for later DDL.
 */
public record Replica(SourceServer server) {
    private static final String STEP = "Copy replica";
    private static final String OR_CLEAR = ", or clear Copy Replica.";
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final List<String> FILTERS = List.of(
            "replicate_do_db",
            "replicate_ignore_db",
            "replicate_do_table",
            "replicate_ignore_table",
            "replicate_wild_do_table",
            "replicate_wild_ignore_table",
            "replicate_rewrite_db");

    // Amazon's replicas leave out some of the server's own tables.
    private static final Pattern HARMLESS_IGNORES = Pattern.compile("(?:mysql(?:\\.[^,]*)?(?:,|$))*");

    private static final String WITHOUT_OWN =
            "GTID_SUBTRACT(@@global.gtid_executed, CONCAT(@@server_uuid, ':1-9223372036854775806'))";

    /** How far a replica had come just after a read. */
    public record Reach(String replica, boolean mariaDb, String gtids) {
        /** Throws if the replica was ahead of this position of the source, which must be from after the read. */
        void requireWithin(Position source) throws TableUnavailable {
            if (!GtidSets.includes(mariaDb, Objects.toString(source.gtids(), ""), gtids)) {
                throw TableUnavailable.refused(
                        "the replica " + replica + " has transactions that the source lacks. Name a replica"
                                + " that follows the source and no other server" + OR_CLEAR);
            }
        }
    }

    public static Check verify(SourceServer source, Node node) {
        if (node.equals(source.node())) {
            return Check.passed(STEP, node + " is the source now, so copies are read there.");
        }
        try (SourceServer connected = source.beside(node)) {
            Replica replica = new Replica(connected);
            Position end = Position.endOf(source);
            replica.requireFit(source.isMariaDb(), end);
            replica.reach().requireWithin(Position.endOf(source));
            if (replica.hasApplied(end)) {
                return Check.passed(STEP, node + " has applied all of the source's transactions.");
            }
            return Check.passed(
                    STEP, node + " is behind the source, at " + replica.applied() + ". Copies wait for it.");
        } catch (SQLException e) {
            return Check.failed(
                    STEP, "Copies cannot be read: " + unreachable(node, e).getMessage());
        } catch (TableUnavailable e) {
            return Check.failed(STEP, "Copies cannot be read: " + e.getMessage());
        }
    }

    static TableUnavailable unreachable(Node node, SQLException fault) {
        return TableUnavailable.refused(
                "the replica " + node + " failed with \"" + Sql.message(fault) + "\". It must take the same"
                        + " account as the source, with SELECT and REPLICATION CLIENT. See to that" + OR_CLEAR);
    }

    static TableUnavailable lacksTable(Node node) {
        return TableUnavailable.refused(
                "the replica " + node + " does not have it. Bring the replica into line" + OR_CLEAR);
    }

    /** Waits a moment for the replica to apply a position of the source. */
    void await(boolean sourceIsMariaDb, Position point) throws SQLException, TableUnavailable, InterruptedException {
        requireFit(sourceIsMariaDb, point);
        Alarm deadline = new Alarm(Clock.SYSTEM).set(PATIENCE);
        while (!hasApplied(point)) {
            if (deadline.isDue()) {
                throw new TableUnavailable(
                        TableUnavailable.Reason.BUSY,
                        "the replica " + server + " has not yet applied " + point.lastGtids()
                                + ". See that it replicates from the source" + OR_CLEAR);
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    Reach reach() throws SQLException {
        return new Reach(
                server.toString(), server.isMariaDb(), server.isMariaDb() ? applied() : server.select(WITHOUT_OWN));
    }

    private boolean hasApplied(Position point) throws SQLException {
        return GtidSets.includes(server.isMariaDb(), applied(), requireNonNull(point.gtids()));
    }

    private String applied() throws SQLException {
        return server.select(server.isMariaDb() ? "@@global.gtid_slave_pos" : "@@global.gtid_executed");
    }

    private void requireFit(boolean sourceIsMariaDb, Position point) throws SQLException, TableUnavailable {
        if (Objects.toString(point.gtids(), "").isEmpty()) {
            throw TableUnavailable.refused("the source has no GTIDs, so nothing shows how far the replica " + server
                    + " has come. Turn gtid_mode on and let the source commit a transaction" + OR_CLEAR);
        }
        if (server.isMariaDb() != sourceIsMariaDb
                || !server.hasGtids()
                || applied().isEmpty()) {
            throw TableUnavailable.refused(
                    server + " has none of the source's GTIDs. Name a replica of the source, of the same"
                            + " kind of server and with GTIDs on" + OR_CLEAR);
        }
        for (Map.Entry<String, String> filter : filters()) {
            boolean harmless = filter.getKey().contains("ignore")
                    && HARMLESS_IGNORES.matcher(filter.getValue()).matches();
            if (!filter.getValue().isEmpty() && !harmless) {
                throw TableUnavailable.refused(
                        "the replica " + server + " has " + filter.getKey() + " set, so its GTIDs do"
                                + " not prove that it has every change. Name a replica without filters" + OR_CLEAR);
            }
        }
    }

    // MariaDB shows its replication status only under a further grant.
    private List<Map.Entry<String, String>> filters() throws SQLException {
        if (server.isMariaDb()) {
            return Lists.transform(FILTERS, name -> Map.entry(name, server.variable(name)));
        }
        List<Map.Entry<String, String>> filters = new ArrayList<>();
        server.replicaStatus(channel -> {
            for (String name : FILTERS) {
                filters.add(Map.entry(name, Sql.text(channel, channel.findColumn(name))));
            }
            return filters;
        });
        return filters;
    }
}
