package io.hivesync.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.SourceCertificates;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.nifi.HiveConnectionPool;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Capture over checked TLS in a real NiFi of each line. NiFi 1's own SSL service is not published, so a stand-in serves there. */
@LongTest
@Disruptive
class SourceTlsFlowIT {
    @ParameterizedTest
    @EnumSource
    void checksTheIssuerAndTheHost(NifiLine line, @TempDir Path folder) throws Exception {
        SourceCertificates certificates = new SourceCertificates(folder);
        Stack stack = new Stack(folder.resolve("stack"), Lifetime.THIS_JVM);
        try {
            stack.choose(line);
            stack.mysql().restart(certificates.serverOptions());
            stack.mysql()
                    .run("CREATE DATABASE d; CREATE TABLE d.t SELECT 1 id; ALTER USER " + MySqlServer.FLOW_USER
                            + " REQUIRE SSL");
            ServicesNar.install(stack.nifi().log().resolveSibling("extensions"), line);
            stack.nifi().start();
            Group group = stack.nifi().canvas().createGroup("tls");
            Processor capture = group.createProcessor(
                    CaptureMySQLChanges.class.getName(),
                    Map.of("Username", MySqlServer.FLOW_USER, "Password", MySqlServer.FLOW_PASSWORD));
            FlowQueue batches = group.collect(capture, "success");
            String stranger = trusting(group, line, certificates.trustStore("stranger"));
            String authority = trusting(group, line, certificates.trustStore("authority"));

            assertThat(connect(capture, stack.mysql().address(), stranger)).contains("certificate is not trusted");
            assertThat(connect(capture, "localhost:" + stack.mysql().port(), authority))
                    .contains("not for the host localhost");
            assertThat(connect(capture, stack.mysql().address(), authority)).contains("over TLSv1.");
            if (line == NifiLine.TWO) {
                Service pem = group.createService(
                        "org.apache.nifi.ssl.PEMEncodedSSLContextProvider", certificates.pemProperties());
                pem.enable();
                stack.mysql().run("ALTER USER " + MySqlServer.FLOW_USER + " REQUIRE X509");
                assertThat(connect(capture, stack.mysql().address(), authority)).contains("Access denied");
                assertThat(connect(capture, "localhost:" + stack.mysql().port(), pem.id()))
                        .contains("not for the host localhost");
                assertThat(connect(capture, stack.mysql().address(), pem.id())).contains("over TLSv1.");
                // Only a valid service can be enabled.
                group.createService(
                                HiveConnectionPool.class.getName(),
                                Map.of(
                                        "Database Connection URL",
                                        "jdbc:hive2://127.0.0.1:1/",
                                        "SSL Context Service",
                                        pem.id()))
                        .enable();
            }
            capture.start();
            awaitRows(batches, 1);
            stack.mysql().run("INSERT INTO d.t VALUES (2)");
            awaitRows(batches, 2);
        } finally {
            stack.purge();
        }
    }

    private static String trusting(Group group, NifiLine line, Path store) throws IOException {
        String type = line == NifiLine.ONE
                ? TruststoreService.class.getName()
                : "org.apache.nifi.ssl.StandardSSLContextService";
        Poll.until(
                "NiFi to load " + type,
                Duration.ofMinutes(2),
                () -> group.rest()
                        .get("/flow/controller-service-types")
                        .findValuesAsText("type")
                        .contains(type));
        Service service = group.createService(
                type,
                line == NifiLine.ONE
                        ? Map.of("Truststore", store.toString())
                        : Map.of(
                                "Truststore Filename",
                                store.toString(),
                                "Truststore Type",
                                SourceCertificates.TYPE,
                                "Truststore Password",
                                SourceCertificates.PASSWORD));
        service.enable();
        return service.id();
    }

    private static String connect(Processor capture, String node, String service) throws IOException {
        capture.setProperties(Map.of("MySQL Nodes", node, "SSL Context Service", service));
        return capture.verify().toString();
    }

    private static void awaitRows(FlowQueue batches, int rows) throws IOException {
        Poll.until(
                rows + " rows",
                Duration.ofMinutes(1),
                () -> batches.flowFiles().stream()
                                .mapToInt(attributes -> Integer.parseInt(attributes.get("record.count")))
                                .sum()
                        == rows);
    }
}
