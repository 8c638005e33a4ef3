package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.Sources;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways of reaching the source: node lists, server ids, the user's own driver and TLS. */
@Tag("source")
@ExtendWith(LocalStack.class)
class ConnectionsIT {

    private static final List<String> EVENTS =
            List.of("insert t 1 山 2024-01-02 03:04:05", "insert bag 7", "update t 2 山 2024-01-02 03:04:05");

    private final MySqlServer source;
    private final MockCapture capture;

    ConnectionsIT(MySqlServer source) throws IOException {
        this.source = source;
        this.capture = new MockCapture(source);
        capture.runner.setProperty("Output Format", "Stock JSON");
        capture.run(
                "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) CHARSET gbk, at DATETIME); CREATE TABLE bag AS SELECT 7 n;"
                        + " INSERT INTO t VALUES (1, '山', '2024-01-02 03:04:05');");
    }

    @AfterEach
    void stop() {
        capture.close();
    }

    private void assertCopiesAndFollows() throws Exception {
        capture.catchUp();
        capture.run("UPDATE t SET id = 2");
        capture.catchUp();
        assertThat(capture.events()).containsExactlyInAnyOrderElementsOf(EVENTS);
    }

    private String verify() {
        var processor = (CaptureMySQLChanges) capture.runner.getProcessor();
        var connect = processor
                .verify(capture.runner.getProcessContext(), capture.runner.getLogger(), Map.of())
                .get(0);
        return connect.getOutcome() + " " + connect.getExplanation();
    }

    @Test
    void aDeadNodeFirstInTheListIsPassedOver() throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            capture.runner.setProperty("MySQL Nodes", "127.0.0.1:" + free.getLocalPort() + ", " + source.address());
        }
        assertCopiesAndFollows();
    }

    @Test
    void twoProcessorsWithNoServerIdLeaveEachOtherConnected() throws Exception {
        capture.catchUp();
        try (MockCapture other = new MockCapture(source)) {
            other.catchUp();
            assertCopiesAndFollows();
            other.catchUp();
            assertThat(other.runner.getLogger().getWarnMessages()).isEmpty();
        }
        assertThat(capture.runner.getLogger().getWarnMessages()).isEmpty();
    }

    @Test
    void mySqlsOwnDriverServes() throws Exception {
        String jar = com.mysql.cj.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        capture.runner.setProperty("MySQL Driver Locations", jar);
        capture.runner.setProperty("MySQL Driver Class Name", "com.example.Missing");
        capture.runner.assertNotValid();

        capture.runner.setProperty("MySQL Driver Class Name", "com.mysql.cj.jdbc.Driver");
        assertCopiesAndFollows();
    }

    @Test
    void aServerWithoutTlsIsRefusedWhereTlsIsRequired() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "MySQL always offers TLS");
        capture.runner.setProperty("SSL Mode", "REQUIRED");

        assertThat(verify()).startsWith("FAILED").contains("SSL Mode");
    }
}
