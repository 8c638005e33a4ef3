package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.util.Map;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PutHiveChangesTest {
    private final TestRunner runner = TestRunners.newTestRunner(PutHiveChanges.class);
    private final HiveSyncCoordinator coordinator = new HiveSyncCoordinator();
    private final DeadPool pool = new DeadPool();

    private static final class DeadPool extends AbstractControllerService implements DBCPService {
        private int tries;

        @Override
        public Connection getConnection() {
            tries++;
            throw new ProcessException("Connection refused");
        }
    }

    @BeforeEach
    void wire() throws Exception {
        runner.addControllerService("pool", pool);
        runner.enableControllerService(pool);
        runner.addControllerService(
                "coordinator", coordinator, Map.of("Flow Name", " Shop ", "Housekeeping Database", "Books\n"));
        runner.enableControllerService(coordinator);
        runner.setProperty(PutHiveChanges.POOL, "pool");
        runner.setProperty(PutHiveChanges.COORDINATOR, "coordinator");
    }

    @Test
    void anOutageKeepsFlowFilesQueuedAndBacksOff() {
        runner.enqueue("any");

        runner.run(3);

        runner.assertTransferCount(PutHiveChanges.FAILURE, 0);
        assertThat(runner.getQueueSize().getObjectCount()).isEqualTo(1);
        assertThat(pool.tries).isEqualTo(1);
        assertThat(runner.getLogger().getWarnMessages().get(0).getMsg())
                .contains("Connection refused", "next try is in 1 s");
    }

    @ParameterizedTest
    @CsvSource({"utc,true", "' asia/SHANGHAI ',true", "+08:00,true", "gmt+8,true", "CST,false", "Berlin,false"})
    void takesZonesAsTypedUnlessAmbiguous(String zone, boolean valid) {
        assertThat(runner.setProperty(PutHiveChanges.ZONE, zone).isValid()).isEqualTo(valid);
    }

    @Test
    void theCoordinatorIgnoresCaseAndSpaces() {
        assertThat(coordinator.flowName()).isEqualTo("shop");
        assertThat(coordinator.housekeepingDatabase()).isEqualTo("books");
    }
}
