package io.hivesync.mysql;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One connection to a source server, with what is known of the server's kind, settings and binlog. */
public final class SourceServer implements AutoCloseable {
    private static final Duration COMMIT_ALLOWANCE = Duration.ofSeconds(1);
    private static final long LONGEST_SEMI_SYNC_MILLIS = 60_000;
    private static final Duration VISIBILITY_POLL = Duration.ofMillis(20);

    private final Connector connector;
    private final Connection connection;
    private final Map<String, String> variables = new HashMap<>();
    private final String account;
    private final long connectionId;

    /**
     * What SHOW MASTER STATUS says.
     *
     * @param filtered whether binlog_do_db or binlog_ignore_db is set
     */
    public record BinlogStatus(FilePosition end, boolean filtered, String gtids) {}

    SourceServer(Connector connector) throws SQLException {
        this.connector = connector;
        this.connection = connector.forQueries();
        ask("SHOW GLOBAL VARIABLES", row -> Map.entry(row.getString(1).toLowerCase(Locale.ROOT), Sql.text(row, 2)))
                .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        String sql = "SELECT CURRENT_USER(), CONNECTION_ID()";
        Map.Entry<String, Long> session =
                ask(sql, row -> Map.entry(row.getString(1), row.getLong(2))).get(0);
        this.connectionId = session.getValue();
        String user = session.getKey();
        int at = user.lastIndexOf('@');
        this.account = Sql.quote(user.substring(0, at)) + "@" + Sql.quote(user.substring(at + 1));
    }

    /** Connects to the node that is nearest to the writes, of those that answer. */
    public static SourceServer connect(SourceSettings settings) throws SQLException {
        try (ReachedNodes nodes = ReachedNodes.of(settings)) {
            return nodes.keep(nodes.ranked("").get(0));
        }
    }

    /** Connects once more with the same settings, to this node or to another. Any thread may call it. */
    public SourceServer beside(Node node) throws SQLException {
        Connector other = connector.to(node);
        try {
            SourceServer server = new SourceServer(other);
            if (node.equals(connector.node())) {
                requireSame(server.id());
            }
            return server;
        } catch (SQLException e) {
            other.close();
            throw ConnectFault.refusal(e, node)
                    .map(refusal -> new SQLException(refusal, Sql.LOGIN_REFUSED))
                    .orElse(e);
        }
    }

    public SourceServer connectAgain() throws SQLException {
        return beside(node());
    }

    /** Refuses a further connection that a proxy or a moved address has led elsewhere. */
    public void requireSame(String otherId) throws SQLException {
        if (!otherId.equals(id())) {
            String fault = this + " leads to two servers, " + id() + " and " + otherId;
            throw new SQLException(fault + ". If this lasts, list the servers themselves in MySQL Nodes.", "08S01");
        }
    }

    /** Returns the name of the variable that identifies the server. */
    public String idVariable() {
        return isMariaDb() ? "server_id" : "server_uuid";
    }

    public String id() {
        return variable(idVariable());
    }

    /** Runs a query that a live server answers at once, so that one that hangs shows within Max Wait Time. */
    public <T> List<T> ask(String sql, Sql.RowMapper<T> mapper) throws SQLException {
        return connector.ask(connection, sql, mapper);
    }

    /** Runs a query that may take long. */
    public <T> List<T> query(String sql, Sql.RowMapper<T> mapper, String... parameters) throws SQLException {
        return Sql.query(connection, sql, mapper, parameters);
    }

    public void execute(String sql) throws SQLException {
        Sql.execute(connection, sql);
    }

    /** Evaluates an SQL expression, and returns its text. NULL gives the empty string. */
    public String select(String expression, String... parameters) throws SQLException {
        return Sql.one(connection, "SELECT " + expression, row -> Sql.text(row, 1), parameters);
    }

    /** Returns the rows of MySQL's SHOW REPLICA STATUS, one for each replication channel. */
    public <T> List<T> replicaStatus(Sql.RowMapper<T> mapper) throws SQLException {
        return ask(hasNewTerms() ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS", mapper);
    }

    /** Reads a global variable's present value. */
    public String global(String name) throws SQLException {
        return ask("SELECT @@global." + name, row -> Sql.text(row, 1)).get(0);
    }

    /** Tells whether its statements speak of replicas and binary logs, and not of slaves and masters. */
    boolean hasNewTerms() {
        return !isMariaDb() && !variable("version").matches("(5\\.|8\\.[01]\\.).*");
    }

    public Connector connector() {
        return connector;
    }

    public Node node() {
        return connector.node();
    }

    public SourceSettings settings() {
        return connector.settings();
    }

    public Connection connection() {
        return connection;
    }

    long connectionId() {
        return connectionId;
    }

    /** Returns the account, quoted for a GRANT. */
    public String account() {
        return account;
    }

    /** Returns a global variable as it was on connecting, or the empty string if the server has none of that name. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    public boolean isMariaDb() {
        return variables.containsKey("gtid_binlog_pos");
    }

    public boolean hasGtids() {
        return isMariaDb() || variable("gtid_mode").equals("ON");
    }

    /** Spells a name from a statement or from the catalog as row events do. */
    public String fold(String name) {
        return variable("lower_case_table_names").equals("0") ? name : name.toLowerCase(Locale.ROOT);
    }

    public TableName fold(TableName name) {
        return new TableName(fold(name.database()), fold(name.table()));
    }

    /** Tells whether its catalog spells a name as it was created, although letter case does not count. */
    public boolean keepsSpelling() {
        return variable("lower_case_table_names").equals("2");
    }

    public BinlogStatus binlogStatus() throws SQLException {
        List<BinlogStatus> rows = ask(
                hasNewTerms() ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS",
                row -> new BinlogStatus(
                        new FilePosition(row.getString(1), row.getLong(2)),
                        !Sql.text(row, 3).isEmpty() || !Sql.text(row, 4).isEmpty(),
                        isMariaDb() ? "" : Sql.text(row, 5)));
        if (rows.isEmpty()) {
            throw new CaptureException("The binlog of " + this + " is off. Start the server with log_bin.");
        }
        return rows.get(0);
    }

    /** Lists the binlog files, oldest first. */
    public List<String> binlogFiles() throws SQLException {
        return binlogFileEnds().stream().map(FilePosition::file).toList();
    }

    /** Lists the end of each binlog file, oldest first. */
    public List<FilePosition> binlogFileEnds() throws SQLException {
        return ask("SHOW BINARY LOGS", row -> new FilePosition(row.getString(1), row.getLong(2)));
    }

    public FilePosition binlogEnd() throws SQLException {
        return binlogStatus().end();
    }

    /** Returns the binlog position of this MariaDB connection's snapshot, or of the last commit if it has none. */
    public static FilePosition snapshotPosition(Connection connection) throws SQLException {
        Map<String, String> status = Sql.show(connection, "SHOW SESSION STATUS LIKE 'binlog_snapshot_%'");
        return new FilePosition(
                requireNonNull(status.get("binlog_snapshot_file")),
                Long.parseLong(requireNonNull(status.get("binlog_snapshot_position"))));
    }

    /**
     * Waits until reads see all that the binlog holds up to a position, which the server writes before it commits.
     *
     * @param gtids the transactions up to there, or null where they have no GTIDs
     */
    public void awaitVisible(FilePosition position, @Nullable String gtids) throws SQLException, InterruptedException {
        if (!isMariaDb() && gtids == null) {
            // Without GTIDs, capture's grants cannot see how far the engine is, so wait as long as a commit can take.
            Thread.sleep(COMMIT_ALLOWANCE.toMillis() + semiSyncMillis("master") + semiSyncMillis("source"));
            return;
        }
        while (!isVisible(position, Objects.toString(gtids, ""))) {
            Thread.sleep(VISIBILITY_POLL.toMillis());
        }
    }

    private boolean isVisible(FilePosition position, String gtids) throws SQLException {
        return isMariaDb()
                ? snapshotPosition(connection).hasReached(position)
                : select("GTID_SUBSET(?, @@global.gtid_executed)", gtids).equals("1");
    }

    private long semiSyncMillis(String role) {
        String prefix = "rpl_semi_sync_" + role;
        boolean enabled = variable(prefix + "_enabled").equals("ON");
        return enabled ? Math.min(Long.parseLong(variable(prefix + "_timeout")), LONGEST_SEMI_SYNC_MILLIS) : 0;
    }

    public boolean isClosed() {
        return connector.isClosed();
    }

    @Override
    public void close() {
        connector.close();
    }

    @Override
    public String toString() {
        return connector.node().toString();
    }
}
