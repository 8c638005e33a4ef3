package io.hivesync.it.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockCapture;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.nifi.HiveSyncCoordinator;
import io.hivesync.order.RepairRequests;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A sink's request for a copy goes through the coordinator's state, and leaves it once capture has met it. */
@ExtendWith(LocalStack.class)
class CopyRequestsIT {
    private static final String FOREIGN = "0123456789abcdef-000000000001-000000000001-0000000000000000";

    @Test
    void aRequestThatIsMetIsRemovedAndAnotherCapturesStays(MySqlServer source) throws Exception {
        try (MockCapture capture = new MockCapture(source)) {
            HiveSyncCoordinator coordinator = new HiveSyncCoordinator();
            capture.runner.addControllerService("coordinator", coordinator);
            capture.runner.enableControllerService(coordinator);
            capture.runner.setProperty("Coordinator", "coordinator");
            capture.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            capture.catchUp();
            coordinator.requestCopy(FOREIGN, 1);

            for (long afterBatch : List.of(stateOf(capture).batch(), RepairRequests.ANEW)) {
                String key = stateOf(capture).tables().get(0).generation().id().key();
                capture.runner.clearTransferState();

                coordinator.requestCopy(key, afterBatch);
                capture.runUntil(() -> !coordinator.copyRequests().containsKey(key));
                capture.catchUp();

                assertThat(capture.flowFiles())
                        .anyMatch(batch -> "1".equals(batch.getAttribute("hivesync.rows.copied")));
            }
            assertThat(coordinator.copyRequests()).isEqualTo(Map.of(FOREIGN, 1L));
        }
    }

    private static CaptureState stateOf(MockCapture capture) throws IOException {
        return StateCodec.decode(capture.state()).orElseThrow();
    }
}
