package io.hivesync.it.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.format.BatchHeader;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.MockFlow;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The FlowFiles that tell downstream jobs of complete periods, with a real source and a real Hive. */
@ExtendWith(LocalStack.class)
class SignalsIT {
    private static final ZoneId NEPAL = ZoneId.of("Asia/Kathmandu");

    @Test
    void aCaptureThatWasDeletedHoldsNoSignalBack(MySqlServer source, HiveServer hive) throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.DIRECT);
                MockCapture second = new MockCapture(source)) {
            Instant start = Instant.now().minus(2, ChronoUnit.HOURS).truncatedTo(ChronoUnit.HOURS);
            flow.sink.setProperty("Signal Period", "Hour");
            flow.sink.getStateManager().setState(Map.of("signalled", start.toString()), Scope.CLUSTER);
            flow.join(second);
            second.run("CREATE TABLE unsent (id INT PRIMARY KEY)");
            second.catchUp();
            second.close();
            flow.capture.run("CREATE TABLE a (id INT PRIMARY KEY)");
            flow.sync();
            assertThat(flow.sink.getFlowFilesForRelationship("period")).isEmpty();

            ((CaptureMySQLChanges) second.runner.getProcessor()).removed();

            Poll.until("a signal", Mirror.PATIENCE, () -> {
                flow.deliver(flow.capturedAfterRestart());
                return !flow.sink.getFlowFilesForRelationship("period").isEmpty();
            });
            flow.sink
                    .getFlowFilesForRelationship("period")
                    .get(0)
                    .assertAttributeEquals("hivesync.period.start", start.toString());
        }
    }

    @Test
    void eachHourIsSignalledOnceWhenAllTablesHavePassedIt(MySqlServer source, HiveServer hive) throws Exception {
        assertEachHourIsSignalledOnce(new MockFlow(source, hive, WritePath.DIRECT));
    }

    @Test
    @LongTest
    void soIsEachHourOfAFlowIntoIceberg(MySqlServer source, HiveServer hive) throws Exception {
        MockFlow flow = new MockFlow(source, hive, WritePath.SQL);
        flow.intoIceberg();
        assertEachHourIsSignalledOnce(flow);
    }

    private static void assertEachHourIsSignalledOnce(MockFlow flow) throws Exception {
        try (flow) {
            ZonedDateTime start = ZonedDateTime.now(NEPAL).minusHours(2).truncatedTo(ChronoUnit.HOURS);
            flow.sink.setProperty("Signal Period", "Hour");
            flow.sink.setProperty("Signal Zone", " asia/kathmandu");
            flow.sink
                    .getStateManager()
                    .setState(Map.of("signalled", start.toInstant().toString()), Scope.CLUSTER);
            flow.capture.run("CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b LIKE a; INSERT INTO b VALUES (1)");
            Map<Boolean, List<MockFlowFile>> ofB = flow.captured().stream()
                    .collect(Collectors.partitioningBy(
                            one -> one.getAttribute(BatchHeader.TABLE).equals("b")));

            flow.deliver(ofB.get(false));
            assertThat(flow.sink.getFlowFilesForRelationship("period")).isEmpty();

            flow.deliver(ofB.get(true));
            assertThat(flow.sink.getFlowFilesForRelationship("period"))
                    .extracting(one -> OffsetDateTime.parse(one.getAttribute("hivesync.period.start")))
                    .startsWith(start.toOffsetDateTime(), start.plusHours(1).toOffsetDateTime());

            flow.deliver(ofB.get(true));
            assertThat(flow.sink.getFlowFilesForRelationship("period")).isEmpty();
        }
    }
}
