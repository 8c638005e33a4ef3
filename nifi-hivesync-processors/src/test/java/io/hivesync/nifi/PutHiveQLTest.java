package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hiveql.run.ResumePoint;
import io.hivesync.nifi.common.Relationships;
import io.hivesync.nifi.hiveql.ScriptReader;
import io.hivesync.nifi.hiveql.ScriptRouter;
import java.sql.Connection;
import java.util.Map;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What needs no Hive: the routes while it is down. */
class PutHiveQLTest {
    private final TestRunner runner = TestRunners.newTestRunner(PutHiveQL.class);

    private static final class DeadPool extends AbstractControllerService implements DBCPService {
        @Override
        public Connection getConnection() {
            throw new ProcessException("Connection refused");
        }
    }

    @BeforeEach
    void wire() throws Exception {
        DeadPool pool = new DeadPool();
        runner.addControllerService("pool", pool);
        runner.enableControllerService(pool);
        runner.setProperty(PutHiveChanges.POOL, "pool");
        runner.addConnection(ScriptRouter.RETRY);
    }

    @Test
    void anOutageSendsABatchToRetryAndHoldsTheRestBack() {
        runner.setProperty(PutHiveQL.BATCH_SIZE, "2");
        runner.enqueue("DROP TABLE a");
        runner.enqueue("DROP TABLE b");
        runner.enqueue("DROP TABLE c");

        runner.run(3);

        assertThat(runner.getFlowFilesForRelationship(ScriptRouter.RETRY))
                .allMatch(MockFlowFile::isPenalized)
                .extracting(MockFlowFile::getContent)
                .containsExactly("DROP TABLE a", "DROP TABLE b");
        assertThat(runner.getQueueSize().getObjectCount()).isEqualTo(1);
    }

    @Test
    void theStoredFormOfTheRetryLine() throws Exception {
        runner.enqueue("DROP TABLE a");
        runner.run();

        Map<String, String> state =
                runner.getStateManager().getState(Scope.LOCAL).toMap();
        assertThat(state)
                .containsOnlyKeys("retry.line", "retry.flowfiles", "retry.since")
                .containsEntry("retry.flowfiles", "1");
        assertThat(runner.getFlowFilesForRelationship(ScriptRouter.RETRY).get(0).getAttributes())
                .containsEntry("hivesync.retry.place", state.get("retry.line") + " 0000000000")
                .containsEntry("hivesync.retry.progress", "0,,0,0");
        assertThat(ResumePoint.parse("1,a-b,2,3"))
                .isEqualTo(new ResumePoint(1, "a-b", 2, 3))
                .hasToString("1,a-b,2,3");
    }

    @Test
    void flowFilesThatNeverComeBackAreGivenUpWithAWarning() {
        runner.setProperty(PutHiveQL.RETRY_WAIT, "0 sec");
        runner.enqueue("DROP TABLE a");
        runner.run();

        runner.enqueue("-- nothing to run");
        runner.run();

        runner.assertTransferCount(PutHiveQL.SUCCESS, 1);
        assertThat(runner.getLogger().getWarnMessages())
                .anyMatch(warning -> warning.getMsg().contains("Max Retry Wait"));
    }

    @Test
    void anOutageDropsNothingWhereRetryLeadsNowhere() {
        runner.removeConnection(ScriptRouter.RETRY);
        runner.enqueue("DROP TABLE a");

        runner.run(2);

        runner.assertTransferCount(ScriptRouter.RETRY, 0);
        assertThat(runner.getQueueSize().getObjectCount()).isEqualTo(1);
    }

    @Test
    void aSequenceThatCaptureDidNotWriteFails() {
        runner.setProperty(ScriptReader.KEY_COLUMNS, "${key}");
        runner.enqueue("DELETE FROM t WHERE id = 1", Map.of("key", "id", "hivesync.sequence", "17"));

        runner.run();

        assertThat(runner.getFlowFilesForRelationship(PutHiveQL.FAILURE)
                        .get(0)
                        .getAttribute(Relationships.ERROR_ATTRIBUTE))
                .contains("hivesync.sequence");
    }
}
