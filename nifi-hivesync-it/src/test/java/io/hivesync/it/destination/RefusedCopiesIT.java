package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A mirror that the sink refuses, beside a capture that would copy it as often as it is asked to. */
@ExtendWith(LocalStack.class)
class RefusedCopiesIT {
    @Test
    @LongTest
    void aTableWhoseNameWasTakenIsCopiedOnceUntilItIsFree(MySqlServer source, HiveServer hive) throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, Mirror.USUAL_PATH)) {
            flow.capture.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (0)");
            flow.sync();
            flow.hive("DROP TABLE t; CREATE TABLE t (mine STRING)");
            for (int id = 1; id < 6; id++) {
                flow.capture.run("INSERT INTO t VALUES (" + id + ")");
                assertThat(MockFlow.reasons(flow.deliver(flow.capturedAfterRestart())))
                        .singleElement()
                        .asString()
                        .contains("not made by HiveSync");
            }
            // The first copy, and one more.
            assertThat(flow.capture.runner.getCounterValue("Rows copied")).isEqualTo(1 + 3);

            flow.hive("DROP TABLE t");
            assertThat(flow.deliver(flow.capturedAfterRestart())).isEmpty();
            assertThat(flow.deliver(flow.capturedAfterRestart())).isEmpty();
            assertThat(flow.hive("SELECT id FROM t")).hasSize(6);
        }
    }
}
