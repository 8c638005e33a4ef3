package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.SourceCertificates;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.SourceSettings;
import io.hivesync.mysql.Tls;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.ssl.SSLContextService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Logins to a source that has a certificate, by the built-in driver and by MySQL's. */
@Tag("source")
@Tag("mysql")
@ExtendWith(LocalStack.class)
class SourceTlsIT {
    private static final String GRANTS = "SELECT, LOCK TABLES, REPLICATION SLAVE, REPLICATION CLIENT ON *.*";

    private static MySqlServer source;
    private static SourceCertificates certificates;

    private final MockCapture capture;
    private final String user;

    SourceTlsIT() throws IOException {
        capture = new MockCapture(source);
        user = Sources.account(source, capture.database, GRANTS);
        capture.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); CREATE TABLE bag AS SELECT 7 n");
        set("Output Format", "Stock JSON");
        set("Username", user);
        set("Password", user);
    }

    @BeforeAll
    static void certify(MySqlServer server, @TempDir Path folder) throws Exception {
        source = server;
        certificates = new SourceCertificates(folder);
        source.restart(certificates.serverOptions());
    }

    @AfterAll
    static void restore() throws IOException {
        source.restart(List.of());
    }

    @AfterEach
    void stop() {
        capture.close();
    }

    /** The built-in driver, and in a long run MySQL's. */
    static Stream<String> drivers() {
        String mySql = com.mysql.cj.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        return LongTest.ENABLED ? Stream.of("", mySql) : Stream.of("");
    }

    private void set(String property, String value) {
        capture.runner.setProperty(property, value);
    }

    private String verify(String step) {
        return ((CaptureMySQLChanges) capture.runner.getProcessor())
                .verify(capture.runner.getProcessContext(), capture.runner.getLogger(), Map.of()).stream()
                        .filter(result -> result.getVerificationStepName().equals(step))
                        .map(result -> result.getOutcome() + " " + result.getExplanation())
                        .collect(joining());
    }

    private String connect() {
        return verify("Connect to MySQL");
    }

    private void assertCopiesAndFollows() throws Exception {
        capture.catchUp();
        capture.run("UPDATE t SET id = 2");
        capture.catchUp();
        assertThat(capture.events()).containsExactlyInAnyOrder("insert t 1", "insert bag 7", "update t 2");
    }

    @Test
    void everyConnectionIsEncryptedByDefault() throws Exception {
        capture.run("ALTER USER " + user + " REQUIRE SSL");
        set("SSL Mode", "DISABLED");
        assertThat(connect()).startsWith("FAILED").contains("Access denied");

        capture.runner.removeProperty("SSL Mode");
        assertThat(connect()).startsWith("SUCCESSFUL").contains("over TLSv1.");
        assertCopiesAndFollows();
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void aTruststoreHasTheIssuerAndTheHostChecked(String driver) throws Exception {
        set("MySQL Driver Locations", driver);
        set("SSL Mode", "VERIFY_IDENTITY");
        assertThat(connect())
                .as("with the JVM's authorities")
                .startsWith("FAILED")
                .contains("not trusted");

        capture.runner.removeProperty("SSL Mode");
        useStores(certificates.trustStore("stranger"));
        assertThat(connect()).startsWith("FAILED").contains("its certificate is not trusted");

        useStores(certificates.trustStore("authority"));
        set("MySQL Nodes", "localhost:" + source.port());
        assertThat(connect()).startsWith("FAILED").contains("not for the host localhost", "VERIFY_CA");
        set("SSL Mode", "VERIFY_CA");
        assertThat(connect()).startsWith("SUCCESSFUL");

        capture.runner.removeProperty("SSL Mode");
        set("MySQL Nodes", source.address());
        set("Copy Replica", "localhost:" + source.port());
        assertThat(verify("Copy replica")).startsWith("FAILED").contains("not for the host localhost");

        capture.runner.removeProperty("Copy Replica");
        capture.run("ALTER USER " + user + " REQUIRE X509");
        assertCopiesAndFollows();
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void cachingSha2LogsInWithAColdCache(String driver) throws Exception {
        assumeTrue(!Sources.isMariaDb(source), "MariaDB 10 has no such plugin");
        set("MySQL Driver Locations", driver);
        for (String mode : List.of("DISABLED", "PREFERRED", "VERIFY_IDENTITY")) {
            if (mode.startsWith("VERIFY")) {
                useStores(certificates.trustStore("authority"));
            }
            // A change of the account takes it out of the cache.
            capture.run("ALTER USER " + user + " IDENTIFIED WITH caching_sha2_password BY '" + mode + " pässword'");
            set("SSL Mode", mode);
            set("Password", mode + " pässword");
            assertThat(connect())
                    .startsWith("SUCCESSFUL")
                    .contains(mode.equals("DISABLED") ? "without TLS" : "over TLS");
        }
    }

    @Test
    void aHostWithAnUnderscoreIsReachedAndChecked(@TempDir Path folder) throws Exception {
        // Only a new JVM takes a file of host names.
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 db_1.shop.test db_1.other.test");
        String said = Programs.run(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djdk.net.hosts.file=" + hosts,
                "-cp",
                System.getProperty("java.class.path"),
                Login.class.getName(),
                certificates.trustStore("authority").toString(),
                "db_1.shop.test:" + source.port(),
                "db_1.other.test:" + source.port()));

        assertThat(said)
                .contains("Reached db_1.shop.test", "not for the host db_1.other.test")
                .doesNotContain("Reached db_1.other.test");
    }

    /** Takes a truststore and some nodes, and prints how a login to each ends. */
    static final class Login {
        private Login() {}

        public static void main(String[] arguments) {
            String password = SourceCertificates.PASSWORD;
            Tls.Store trust = new Tls.Store(Path.of(arguments[0]), SourceCertificates.TYPE, password, password);
            for (String node : List.of(arguments).subList(1, arguments.length)) {
                SourceSettings settings = new SourceSettings(
                        Node.parseList(node),
                        MySqlServer.FLOW_USER,
                        MySqlServer.FLOW_PASSWORD,
                        Duration.ofMinutes(1),
                        OptionalLong.empty(),
                        new Tls(Tls.Mode.PREFERRED, trust, null),
                        Optional.empty(),
                        SourceSettings.USUAL_LARGEST_ROW);
                try (var server = SourceServer.connect(settings)) {
                    System.out.println("Reached " + server);
                } catch (SQLException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    /** Stands in for NiFi's StandardSSLContextService. */
    private void useStores(Path trust) throws Exception {
        Map<String, Object> answers = Map.of(
                "isTrustStoreConfigured", true,
                "getTrustStoreFile", trust.toString(),
                "getTrustStoreType", SourceCertificates.TYPE,
                "getTrustStorePassword", SourceCertificates.PASSWORD,
                "isKeyStoreConfigured", true,
                "getKeyStoreFile", certificates.clientKeyStore().toString(),
                "getKeyStoreType", SourceCertificates.TYPE,
                "getKeyStorePassword", SourceCertificates.PASSWORD,
                "getKeyPassword", SourceCertificates.PASSWORD);
        ControllerService plain = new AbstractControllerService() {};
        var service = (SSLContextService) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SSLContextService.class},
                (proxy, method, arguments) -> answers.containsKey(method.getName())
                        ? answers.get(method.getName())
                        : method.invoke(plain, arguments));
        capture.runner.addControllerService(trust.toString(), service);
        capture.runner.enableControllerService(service);
        set("SSL Context Service", trust.toString());
    }
}
