package io.hivesync.it.hiveql;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.Relay;
import io.hivesync.it.support.WatchedConnections;
import io.hivesync.model.Sequence;
import io.hivesync.nifi.HiveConnectionPool;
import io.hivesync.nifi.HiveSyncCoordinator;
import io.hivesync.nifi.PutHiveQL;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.jspecify.annotations.Nullable;

/** PutHiveQL under nifi-mock, with a real pool of one connection to a new database in the real Hive. */
final class Put implements AutoCloseable {
    static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

    final TestRunner runner = TestRunners.newTestRunner(PutHiveQL.class);
    final String database = "ql_" + UUID.randomUUID().toString().substring(0, 8);
    final HiveConnectionPool pool = new HiveConnectionPool();

    final Relay relay;
    private final HiveServer hive;

    private final List<String> sent = new CopyOnWriteArrayList<>();
    private @Nullable Cut cut;
    private @Nullable String hang;

    /** When a connection breaks. */
    enum Moment {
        BEFORE_HIVE_HAS_IT,
        AFTER_IT_COMMITS
    }

    private record Cut(String statementStart, Moment moment) {}

    record Argument(JDBCType type, @Nullable Object value) {}

    Put(HiveServer hive) throws Exception {
        this.hive = hive;
        hive.run("CREATE DATABASE " + database);
        relay = new Relay(hive.port());
        runner.addControllerService(
                "real",
                pool,
                Map.of(
                        "Database Connection URL",
                        "jdbc:hive2://127.0.0.1:" + relay.port() + "/" + database,
                        "Database User",
                        HiveServer.USER,
                        "Max Total Connections",
                        "1"));
        runner.enableControllerService(pool);
        WatchedPool watched = new WatchedPool();
        runner.addControllerService("pool", watched);
        runner.enableControllerService(watched);
        HiveSyncCoordinator coordinator = new HiveSyncCoordinator();
        runner.addControllerService("coordinator", coordinator, Map.of("Housekeeping Database", database));
        runner.enableControllerService(coordinator);
        runner.setProperty("Hive Database Connection Pooling Service", "pool");
        runner.setProperty("Coordinator", "coordinator");
        runner.addConnection(new Relationship.Builder().name("retry").build());
    }

    static Argument as(JDBCType type, @Nullable Object value) {
        return new Argument(type, value);
    }

    /** Integers are bound as INTEGER, and text and null as VARCHAR. */
    static Map<String, String> arguments(@Nullable Object... values) {
        Map<String, String> attributes = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            Argument argument = values[i] instanceof Argument given
                    ? given
                    : as(values[i] instanceof Integer ? JDBCType.INTEGER : JDBCType.VARCHAR, values[i]);
            String name = "hiveql.args." + (i + 1);
            attributes.put(name + ".type", String.valueOf(argument.type().getVendorTypeNumber()));
            if (argument.value() != null) {
                attributes.put(name + ".value", argument.value().toString());
            }
        }
        return attributes;
    }

    void enqueue(String script, @Nullable Object... values) {
        runner.enqueue(script, arguments(values));
    }

    void enqueueChange(long transaction, String script, Map<String, String> arguments) {
        Map<String, String> attributes = new HashMap<>(arguments);
        attributes.put("hivesync.sequence", new Sequence(1, transaction, 1).toString());
        runner.enqueue(script, attributes);
    }

    /** Runs one round, and forgets the statements and FlowFiles of earlier ones. */
    void run() {
        sent.clear();
        runner.clearTransferState();
        runner.run();
    }

    /** Runs one round, in which every FlowFile must succeed. */
    void runAll() {
        run();
        assertThat(errors("failure")).isEmpty();
        assertThat(errors("retry")).isEmpty();
        runner.assertQueueEmpty();
    }

    List<MockFlowFile> in(String relationship) {
        return runner.getFlowFilesForRelationship(relationship);
    }

    List<String> errors(String relationship) {
        return in(relationship).stream()
                .map(flowFile -> flowFile.getAttribute("hivesync.error"))
                .toList();
    }

    void enqueueAgain(MockFlowFile flowFile) {
        MockFlow.enqueue(runner, flowFile);
    }

    List<String> sent(String start) {
        return sent.stream().filter(sql -> sql.startsWith(start)).toList();
    }

    void cutAt(String statementStart, Moment moment) {
        cut = new Cut(statementStart, moment);
    }

    void hangAt(String statementStart) {
        hang = statementStart;
    }

    /** Runs one round, in which the processor is stopped as soon as the condition holds. Returns how long the round went on after that. */
    Duration runAndStopWhen(Poll.Condition condition) throws IOException {
        CompletableFuture<Void> round = CompletableFuture.runAsync(this::run);
        Poll.until("the moment to stop", Duration.ofMinutes(2), condition);
        Instant stop = Instant.now();
        ((PutHiveQL) runner.getProcessor()).updateScheduledFalse();
        round.orTimeout(1, TimeUnit.MINUTES).join();
        return Duration.between(stop, Instant.now());
    }

    /** Runs a script beside the processor, and gives its rows with | between the values. */
    List<String> hive(String script) throws IOException, SQLException {
        return hive.run("USE " + database + ";\n" + script).stream()
                .map(row -> row.replace('\t', '|'))
                .toList();
    }

    @Override
    public void close() throws IOException, SQLException {
        runner.disableControllerService(pool);
        relay.close();
        hive.dropDatabase(database);
    }

    private final class WatchedPool extends AbstractControllerService implements DBCPService {
        @Override
        public Connection getConnection() {
            return WatchedConnections.watch(pool.getConnection(), this::before);
        }

        // After a cut, the driver's own error comes from its next call.
        private void before(Statement statement, String sql) throws SQLException, IOException {
            sent.add(sql);
            if (hang != null && sql.startsWith(hang)) {
                hang = null;
                relay.hang();
            }
            if (cut != null && sql.startsWith(cut.statementStart())) {
                if (cut.moment() == Moment.AFTER_IT_COMMITS) {
                    statement.execute(sql);
                }
                cut = null;
                relay.cut();
            }
        }
    }
}
