package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.mysql.TableFilter;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.nifi.capture.CaptureProperties;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.nifi.annotation.notification.PrimaryNodeState;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureMySQLChangesTest {
    private final TestRunner runner = TestRunners.newTestRunner(CaptureMySQLChanges.class);

    @BeforeEach
    void pointAtAClosedPort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            runner.setProperty("MySQL Nodes", "127.0.0.1:" + free.getLocalPort());
        }
        runner.setProperty("Username", "flow");
        runner.setProperty("Password", "hunter2");
    }

    @Test
    void hostUserAndPasswordSuffice() {
        runner.assertValid();
    }

    @Test
    void emptyParametersTakeEveryTable() {
        runner.setProperty("Table Name Pattern", "");
        runner.setProperty("Database/Schema Name Pattern", " shop\r\n");
        runner.assertValid();

        TableFilter filter = CaptureProperties.read(runner.getProcessContext()).newFilter();
        assertThat(filter.includes(new TableName("shop", "any"))).isTrue();
        assertThat(filter.includes(new TableName("shop2", "any"))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "MySQL Nodes,jdbc:mysql://db1,not as a URL",
        "Table Name Pattern,*,Dangling",
        "Server ID,0,between",
        "Batch Size,5,Data Size"
    })
    void refusesBadValuesWithTheCause(String property, String value, String cause) {
        ValidationResult result = runner.setProperty(property, value);

        assertThat(result.isValid()).isFalse();
        assertThat(result.getExplanation()).contains(cause);
    }

    @Test
    void verifyNamesAServerThatIsDownAndNoPassword() {
        var results = ((CaptureMySQLChanges) runner.getProcessor())
                .verify(runner.getProcessContext(), runner.getLogger(), Map.of());

        assertThat(results).singleElement().satisfies(result -> {
            assertThat(result.getOutcome()).isEqualTo(ConfigVerificationResult.Outcome.FAILED);
            assertThat(result.getExplanation())
                    .contains("Cannot connect to 127.0.0.1", "MySQL Nodes")
                    .doesNotContain("hunter2");
        });
    }

    @Test
    void aServerThatIsDownLeavesTheStateAlone() {
        runner.run();

        runner.assertTransferCount("success", 0);
        runner.getStateManager().assertStateNotSet();
        assertThat(runner.getLogger().getWarnMessages())
                .singleElement()
                .satisfies(message -> assertThat(message.getMsg()).contains("Cannot connect"));
    }

    private CaptureMySQLChanges processor() {
        return (CaptureMySQLChanges) runner.getProcessor();
    }

    private void demote() {
        processor().primaryNodeChanged(PrimaryNodeState.PRIMARY_NODE_REVOKED);
    }

    /** Triggers the processor as a thread does that NiFi has already dispatched. */
    private void trigger() {
        processor().onTrigger(runner.getProcessContext(), runner.getProcessSessionFactory());
    }

    private HiveSyncCoordinator coordinatedBy(HiveSyncCoordinator coordinator) throws InitializationException {
        runner.addControllerService("coordinator", coordinator);
        runner.enableControllerService(coordinator);
        runner.setProperty("Coordinator", "coordinator");
        return coordinator;
    }

    @AfterEach
    void stopCapture() {
        processor().stop();
    }

    @Test
    void aDemotedNodeStartsNoCaptureUntilItIsElectedAgain() throws Exception {
        HiveSyncCoordinator coordinator = coordinatedBy(new HiveSyncCoordinator());

        demote();
        trigger();
        assertThat(coordinator.captures()).isEmpty();

        processor().primaryNodeChanged(PrimaryNodeState.ELECTED_PRIMARY_NODE);
        trigger();
        assertThat(coordinator.captures()).hasSize(1);
    }

    @Test
    void aNodeThatIsDemotedWhileCaptureStartsStopsIt() throws Exception {
        HiveSyncCoordinator coordinator = coordinatedBy(new HiveSyncCoordinator() {
            @Override
            public void join(String capture, CaptureLink link) {
                super.join(capture, link);
                demote();
            }
        });

        trigger();

        assertThat(coordinator.captures()).isEmpty();
    }

    @Test
    @Timeout(60)
    void aNodeThatIsDemotedWithADeliveryInHandDoesNotStoreItsState() throws Exception {
        // A state that cannot be read makes capture deliver at once, to store the error.
        Map<String, String> state = Map.of("format", "99");
        runner.getStateManager().setState(state, Scope.CLUSTER);
        processor().updateScheduledTrue();
        AtomicBoolean delivered = new AtomicBoolean();

        while (!delivered.get() && !Thread.currentThread().isInterrupted()) {
            processor().onTrigger(runner.getProcessContext(), () -> {
                delivered.set(true);
                demote();
                return runner.getProcessSessionFactory().createSession();
            });
        }

        runner.getStateManager().assertStateEquals(state, Scope.CLUSTER);
    }
}
