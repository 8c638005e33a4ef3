package io.hivesync.hive.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hadoop.kerberos.Identity;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HivePoolTest {
    private FakeHiveServer server;

    @BeforeEach
    void start() throws IOException {
        server = new FakeHiveServer(0);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void reusesASessionUntilTheServerForgetsIt() throws SQLException {
        try (HivePool pool = pool(connector(server.url()), "")) {
            pool.borrow().close();
            pool.borrow().close();
            assertThat(server.opened()).hasSize(1);

            server.forgetSessions();
            pool.borrow().close();
            assertThat(server.opened()).hasSize(2);
        }
    }

    @Test
    void givesUpOnASilentServer() throws SQLException {
        connector(server.url()).connect().close(); // Loads the driver outside the short deadline.
        try (HivePool pool = pool(
                new HiveConnector(
                        url(server.url()), new HiveLogin("", "", Identity.LOCAL, null), Duration.ofSeconds(2)),
                "")) {
            pool.borrow().close();
            server.fallSilent();

            assertThatThrownBy(pool::borrow).hasMessageContainingAll("127.0.0.1", "no answer within 2000 ms");
        }
    }

    @Test
    void saysWhatToRaiseWhenAllConnectionsAreInUse() throws SQLException {
        try (HivePool pool = pool(connector(server.url()), "");
                Connection only = pool.borrow()) {
            assertThat(only.isClosed()).isFalse();
            assertThatThrownBy(pool::borrow).hasMessageContaining("Raise \"Max Total Connections\"");
        }
    }

    @Test
    void blamesAValidationQueryThatFails() {
        try (HivePool pool = pool(connector(server.url()), "selct 1")) {
            assertThatThrownBy(pool::borrow).hasMessageContaining("\"Validation query\"");
        }
    }

    @Test
    void explainsAWrongHttpPath() {
        assertThatThrownBy(connector(server.url() + ";httpPath=wrong")::connect)
                .hasMessageContainingAll("404", "Set httpPath");
    }

    @Test
    void givesTheDriverItsTimeoutInTheUnitOfTheTransport() {
        assertThat(driverUrl("jdbc:hive2://h")).endsWith(";socketTimeout=300000;retries=0");
        assertThat(driverUrl("jdbc:hive2://h/;transportMode=http")).endsWith(";socketTimeout=300;retries=0");
        assertThat(driverUrl("jdbc:hive2://h/;transportMode=http;socketTimeout=1500;retries=3"))
                .endsWith(";socketTimeout=2;retries=0");
    }

    private static String driverUrl(String text) {
        return connector(text).timed(url(text)).forDriver();
    }

    private static HiveUrl url(String text) {
        return SiteFiles.read("").complete(HiveUrl.parse(text));
    }

    private static HiveConnector connector(String text) {
        return new HiveConnector(url(text), new HiveLogin("", "", Identity.LOCAL, null));
    }

    private static HivePool pool(HiveConnector connector, String validationQuery) {
        return new HivePool(connector, 1, Duration.ofMillis(50), validationQuery);
    }
}
