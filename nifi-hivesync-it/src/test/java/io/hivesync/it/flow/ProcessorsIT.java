package io.hivesync.it.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.format.AvroContent;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.TableLock;
import io.hivesync.it.support.WatchedConnections;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Row;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.nifi.HiveSyncCoordinator;
import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.nifi.RouteChangeEvents;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.store.Progress;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.nifi.annotation.notification.PrimaryNodeState;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The processors under nifi-mock, where a test can see every FlowFile and statement, on the real servers. */
@ExtendWith(LocalStack.class)
class ProcessorsIT {
    private final Stack stack;
    private final MockCapture capture;
    private final TestRunner sink = TestRunners.newTestRunner(PutHiveChanges.class);
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private boolean started;

    ProcessorsIT(Stack stack) throws Exception {
        this.stack = stack;
        this.capture = new MockCapture(stack.mysql());
        capture.run("CREATE TABLE a (id INT PRIMARY KEY, v TEXT); CREATE TABLE b (id INT PRIMARY KEY);");
        capture.catchUp();

        RecordingPool pool = new RecordingPool();
        HiveSyncCoordinator coordinator = new HiveSyncCoordinator();
        sink.addControllerService("pool", pool);
        sink.addControllerService(
                "coordinator", coordinator, Map.of("Housekeeping Database", "ledger_" + capture.database));
        sink.enableControllerService(pool);
        sink.enableControllerService(coordinator);
        sink.setProperty("Hive Database Connection Pooling Service", "pool");
        sink.setProperty("Coordinator", "coordinator");
        sink.setProperty("Minimum Merge Interval", "0 sec");
    }

    @AfterEach
    void stop() {
        capture.close();
        if (started) {
            sink.stop();
        }
    }

    private void runRound() {
        sink.run(1, false, !started);
        started = true;
    }

    /** Returns the number of rounds that it took. A round goes on without a slow table, so a busy machine may need more than one. */
    private int emptyTheQueue() throws IOException {
        AtomicInteger rounds = new AtomicInteger();
        Poll.until("the sink to take all", Mirror.PATIENCE, () -> {
            int before = sink.getQueueSize().getObjectCount();
            runRound();
            if (sink.getQueueSize().getObjectCount() < before) {
                rounds.incrementAndGet();
            }
            return sink.isQueueEmpty();
        });
        return rounds.get();
    }

    private long count(String start) {
        return statements.stream().filter(sql -> sql.startsWith(start)).count();
    }

    private void enqueue(MockFlowFile flowFile) {
        MockFlow.enqueue(sink, flowFile);
    }

    @Test
    void oneMergePerTableTakesAllThatWaitAndABadFlowFileFailsAlone() throws Exception {
        for (int i = 1; i <= 3; i++) {
            capture.run("INSERT INTO a VALUES (" + i + ", 'row text'); INSERT INTO b VALUES (" + i + ");");
            capture.catchUp();
        }
        capture.run("DELETE FROM a WHERE id = 1; DELETE FROM b WHERE id = 2;");
        capture.catchUp();
        sink.enqueue("not a batch");
        sink.enqueue("not Avro", capture.flowFiles().get(0).getAttributes());
        capture.flowFiles().forEach(this::enqueue);

        int rounds = emptyTheQueue();

        sink.assertTransferCount("success", capture.flowFiles().size());
        assertThat(sink.getFlowFilesForRelationship("failure"))
                .extracting(flowFile -> flowFile.getAttribute("hivesync.error"))
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("no attribute hivesync.format"),
                        reason -> assertThat(reason).contains("not a whole Avro file"));
        assertThat(Oracle.compare(stack, capture.database).differences()).isEmpty();
        assertThat(count("MERGE")).isEqualTo(2);
        // The sink reports the refused FlowFile with an INSERT on another thread, in its own time.
        String reports =
                "SELECT entry FROM ledger_" + capture.database + ".progress GROUP BY entry HAVING MAX(progress) = ''";
        Poll.until("the report of the refusal", Mirror.PATIENCE, () -> hasRows(reports));
        // One more INSERT records that both first copies have got their names.
        assertThat(count("INSERT") - 2)
                .as("the INSERTs of tombstones and of progress, one each in a round")
                .isBetween(2L, 2L * rounds);
        assertThat(statements).noneMatch(sql -> sql.contains("row text"));
    }

    @Test
    void routedPartsReachTheSameTableAndWatermarkInReverseOrder() throws Exception {
        capture.run(
                "BEGIN; INSERT INTO a VALUES (1, 'a'), (2, 'b'); UPDATE a SET v = 'c'; DELETE FROM a WHERE id = 1; COMMIT;");
        capture.catchUp();
        TestRunner router = TestRunners.newTestRunner(RouteChangeEvents.class);
        capture.flowFiles().forEach(flowFile -> router.enqueue(flowFile.toByteArray(), flowFile.getAttributes()));
        router.run(capture.flowFiles().size());

        for (String route : List.of("delete", "ddl", "update", "insert")) {
            assertThat(router.getFlowFilesForRelationship(route))
                    .as(route)
                    .isNotEmpty()
                    .allSatisfy(this::enqueue);
            emptyTheQueue();
            HiveSession hive = new HiveSession(new RecordingPool()::getConnection, Mirror.PATIENCE);
            List<Progress> progress = new ProgressTable(hive, "ledger_" + capture.database, "mirror").progress();
            assertThat(progress.stream().map(Progress::withHeld).anyMatch(Progress::hasGap))
                    .as("a gap after " + route)
                    .isEqualTo(!route.equals("insert"));
        }

        sink.assertAllFlowFilesTransferred("success");
        assertThat(Oracle.compare(stack, capture.database).differences()).isEmpty();
    }

    @Test
    void aLockedHiveTableWaitsAndHoldsUpNoOther() throws Exception {
        capture.flowFiles().forEach(this::enqueue);
        emptyTheQueue();
        sink.clearTransferState();
        capture.runner.clearTransferState();
        capture.run("INSERT INTO a VALUES (1, ''); INSERT INTO b VALUES (1);");
        capture.catchUp();
        capture.flowFiles().forEach(this::enqueue);

        TableLock lock = TableLock.take(stack.hive(), capture.database, "a");
        Poll.until("the other table", Mirror.PATIENCE, () -> {
            runRound();
            return !sink.getFlowFilesForRelationship("success").isEmpty();
        });
        lock.release();

        assertThat(sink.getFlowFilesForRelationship("success"))
                .extracting(flowFile -> flowFile.getAttribute("hivesync.table"))
                .containsOnly("b");
        emptyTheQueue();
        sink.assertAllFlowFilesTransferred("success");
        assertThat(Oracle.compare(stack, capture.database).differences()).isEmpty();
    }

    @Test
    void flowFilesWaitOutTheMinimumInterval() throws Exception {
        capture.run("INSERT INTO b VALUES (1)");
        capture.catchUp();
        sink.setProperty("Minimum Merge Interval", "1 hour");
        capture.flowFiles().forEach(this::enqueue);
        sink.run(1, false, true);

        enqueue(capture.flowFiles().get(0));
        sink.run(3, true, false);

        sink.assertTransferCount("success", capture.flowFiles().size());
        assertThat(sink.getQueueSize().getObjectCount()).isEqualTo(1);
    }

    @Test
    void aTableAboveTheCopyLimitWaitsForTheUser() throws Exception {
        capture.close();
        capture.runner.setProperty("Automatic Copy Limit", "1 KB");
        capture.run("INSERT INTO b VALUES (1); ALTER TABLE b ADD n INT DEFAULT (1 + 1);");

        capture.runUntil(() -> !capture.errors().isEmpty());
        assertThat(capture.errors().get(0)).contains(capture.database + ".b", "Automatic Copy Limit");

        capture.close();
        capture.runner.setProperty("Automatic Copy Limit", "1 GB");
        capture.catchUp();
        capture.flowFiles().forEach(this::enqueue);
        emptyTheQueue();
        assertThat(Oracle.compare(stack, capture.database).differences()).isEmpty();
    }

    @Test
    void aNewPrimaryGoesOnFromTheStoredState() throws Exception {
        capture.run("INSERT INTO b VALUES (1)");
        capture.catchUp();
        Map<String, String> otherNodes =
                capture.runner.getStateManager().getState(Scope.CLUSTER).toMap();
        capture.run("INSERT INTO b VALUES (2)");
        capture.catchUp();
        capture.runner.clearTransferState();

        ((CaptureMySQLChanges) capture.runner.getProcessor()).primaryNodeChanged(PrimaryNodeState.ELECTED_PRIMARY_NODE);
        capture.runner.getStateManager().setState(otherNodes, Scope.CLUSTER);
        capture.catchUp();

        MockFlowFile again = capture.flowFiles().stream()
                .filter(flowFile -> flowFile.getAttribute("record.count").equals("1"))
                .findFirst()
                .orElseThrow();
        Batch batch = new AvroContent().read(again.getAttributes(), again.getContentStream(), again.getSize());
        assertThat(batch.changes()).extracting(Change::row).containsExactly(Row.of(2));
    }

    private boolean hasRows(String query) throws IOException, SQLException {
        return !stack.hive().run(query).isEmpty();
    }

    private final class RecordingPool extends AbstractControllerService implements DBCPService {
        @Override
        public Connection getConnection() {
            try {
                return WatchedConnections.watch(stack.hive().connect(), (statement, sql) -> statements.add(sql));
            } catch (IOException | SQLException e) {
                throw new ProcessException(e);
            }
        }
    }
}
