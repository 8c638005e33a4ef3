package io.hivesync.mysql.capture.failover;

import static java.util.stream.Collectors.joining;

import io.hivesync.model.TableName;
import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.ReachedNodes;
import io.hivesync.mysql.ReachedNodes.Reached;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.TableFilter;
import io.hivesync.mysql.binlog.EventStream;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.OnLostPosition;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.mysql.capture.tables.HelperNames;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.KeylessSnapshot;
import io.hivesync.mysql.copy.Replica;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the source's settings, grants and tables for Verify and at each start, and names each remedy. */
public record SourceChecks(SourceServer server) {
    private static final int MOST_TABLES_NAMED = 10;

    /** Connects and runs every check, including those of each table. */
    public static List<Check> verify(CaptureSettings settings, Map<String, String> state) {
        List<Check> checks = new ArrayList<>();
        try (SourceServer server = SourceServer.connect(settings.source())) {
            String connected = "Connected to " + server + ", version " + server.variable("version");
            checks.add(Check.passed("Connect to MySQL", connected + ", " + encryption(server) + "."));
            SourceChecks source = new SourceChecks(server);
            checks.addAll(source.ofServer());
            if (checks.stream().noneMatch(check -> check.result() == Check.Result.FAILED)) {
                BinlogGaps.causeOn(server).ifPresent(cause -> checks.add(Check.failed("Binlog gaps", cause)));
            }
            settings.copies().replica().ifPresent(node -> checks.add(Replica.verify(server, node)));
            if (checks.stream().noneMatch(check -> check.result() == Check.Result.FAILED)) {
                Optional<CaptureState> stored = StateCodec.decode(state);
                checks.addAll(ofNodes(settings, stored.orElse(null)));
                StartPreview preview = new StartPreview(settings.on(server), stored);
                List<Check> ofTables = new ArrayList<>();
                checks.add(source.tables(settings.on(server).newFilter(), preview, ofTables));
                preview.ofMaskKey().ifPresent(checks::add);
                checks.addAll(preview.warnings());
                checks.addAll(ofTables);
            }
        } catch (SQLException e) {
            checks.add(Check.failed(checks.isEmpty() ? "Connect to MySQL" : "Query MySQL", Sql.message(e)));
        }
        return checks;
    }

    /** Checks that capture could continue on each node. A single node needs no check before there is a position. */
    private static List<Check> ofNodes(CaptureSettings settings, @Nullable CaptureState state) throws SQLException {
        List<Check> checks = new ArrayList<>();
        boolean several = settings.source().hasSeveralNodes();
        if (state == null && !several) {
            return checks;
        }
        try (ReachedNodes nodes = ReachedNodes.of(settings.source())) {
            for (Reached node : nodes.ranked("")) {
                String step = several ? "Node " + node.server() + ", " + node.role() : "Position";
                try {
                    checks.add(Check.passed(step, requireUsable(node, state)));
                } catch (LostPosition e) {
                    boolean stops = settings.onLostPosition() == OnLostPosition.STOP;
                    checks.add(Check.warning(step, stops ? String.valueOf(e.getMessage()) : e.reason()));
                } catch (CaptureException e) {
                    checks.add(Check.warning(step, String.valueOf(e.getMessage())));
                }
            }
            nodes.faults().forEach(fault -> checks.add(Check.warning("Node that does not answer", fault)));
        }
        return checks;
    }

    private static String requireUsable(Reached node, @Nullable CaptureState state) throws SQLException {
        SourceServer server = node.server();
        new Failover(Clock.SYSTEM).requireAble(node, state);
        if (!server.hasGtids() && server.settings().hasSeveralNodes()) {
            throw new CaptureException(server + " has GTIDs off, so capture cannot move between it and another node."
                    + " Set gtid_mode to ON on every node.");
        }
        if (state == null) {
            return "Capture can read it.";
        }
        try {
            TransactionReader.beside(server, state.position(), table -> false).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "Capture can go on there from " + state.position() + ".";
    }

    private static String encryption(SourceServer server) throws SQLException {
        String version = server.ask("SHOW SESSION STATUS LIKE 'Ssl_version'", row -> Sql.text(row, 2))
                .get(0);
        String transport = version.isEmpty() ? "without TLS" : "over " + version;
        return server.settings().tls().checksServer()
                ? transport
                : transport + ". Nothing proves who the server is, so an impostor could ask for the password. Set a"
                        + " truststore in an SSL Context Service";
    }

    /** Runs the checks that concern the server as a whole. */
    List<Check> ofServer() throws SQLException {
        BinlogSettings binlog = new BinlogSettings(server.toString(), server::variable);
        if (!binlog.isOn()) {
            return List.of(binlog.format());
        }
        Check grants = grants();
        Check retention = binlog.isAmazon() ? binlog.amazonRetention(amazonRetention()) : binlog.retention();
        return List.of(binlog.format(), grants, retention);
    }

    private Check grants() throws SQLException {
        try (EventStream stream = EventStream.peek(server, server.binlogEnd())) {
            return Check.passed("Replication grants", "The binlog can be read. It ends at " + stream.position() + ".");
        } catch (SQLException e) {
            if (!Sql.isDenied(e) && !Sql.isLoginRefused(e)) {
                throw e;
            }
            String grant = "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + server.account();
            return Check.failed("Replication grants", "The account may not read the binlog. Run " + grant + ".");
        }
    }

    private Optional<Duration> amazonRetention() throws SQLException {
        String sql = "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours' AND value > 0";
        try {
            return server.query(sql, row -> Duration.ofHours(row.getLong(1))).stream()
                    .findFirst();
        } catch (SQLException e) {
            Sql.rethrowIfConnectionLost(e);
            // Capture needs no grant on that table.
            return Optional.empty();
        }
    }

    /** Adds a check for each table to the list, and returns their summary. */
    private Check tables(TableFilter filter, StartPreview preview, List<Check> ofTables) throws SQLException {
        SourceCatalog catalog = new SourceCatalog(server);
        List<TableName> visible = catalog.tables();
        List<TableName> names = HelperNames.withoutHelpers(filter.select(visible));
        preview.describe(names, catalog);
        List<String> faults = new ArrayList<>();
        int keyless = 0;
        for (TableName name : names) {
            try {
                SourceCatalog.Description table = catalog.describe(name);
                keyless += table.table().hasKey() ? 0 : 1;
                if (!table.table().hasKey() && KeylessSnapshot.needsLock(server, table) && !mayLock(name.database())) {
                    throw TableUnavailable.refused(KeylessSnapshot.lockRemedy(server, name));
                }
                ofTables.add(preview.of(name, table.table()));
            } catch (TableUnavailable e) {
                if (e.reason() == TableUnavailable.Reason.REFUSED) {
                    faults.add(name + ": " + e.getMessage());
                    ofTables.add(Check.failed("Table " + name, "It is stopped, because " + e.getMessage()));
                }
            }
        }
        if (!faults.isEmpty()) {
            String named = faults.stream().limit(MOST_TABLES_NAMED).collect(joining(" "));
            return Check.failed(
                    "Tables", faults.size() + " of " + names.size() + " tables cannot be mirrored. " + named);
        }
        if (names.isEmpty() && seesAnEmptyServer(visible)) {
            return Check.passed("Tables", "The server has no tables yet. New ones are picked up.");
        }
        if (names.isEmpty()) {
            return Check.warning(
                    "Tables",
                    "No table that the account can see matches the patterns, which must match whole names, in their"
                            + " letter case. If some should, run GRANT SELECT ON *.* TO " + server.account() + ".");
        }
        return Check.passed("Tables", names.size() + " tables match and can be read; " + keyless + " have no key.");
    }

    // Only SELECT on everything shows the server's own tables.
    private static boolean seesAnEmptyServer(List<TableName> visible) {
        Pattern any = Pattern.compile(".*");
        return visible.contains(new TableName("mysql", "db"))
                && new TableFilter(any, any).select(visible).isEmpty();
    }

    // The server checks the grant before it looks for the table, so nothing gets locked.
    private boolean mayLock(String database) throws SQLException {
        try {
            TableName absent = new TableName(database, UUID.randomUUID().toString());
            server.execute("LOCK TABLES " + Sql.quote(absent) + " READ");
            return true;
        } catch (SQLException e) {
            Sql.rethrowIfConnectionLost(e);
            return e.getErrorCode() != Sql.DATABASE_DENIED;
        }
    }
}
