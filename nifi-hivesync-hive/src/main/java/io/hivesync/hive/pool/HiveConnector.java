package io.hivesync.hive.pool;

import io.hivesync.hadoop.kerberos.KerberosException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.dbcp2.Utils;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.hive.jdbc.Utils.JdbcConnectionParams;

/** Opens connections to HiveServer2, directly or through ZooKeeper. */
public final class HiveConnector {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(30);

    // This limits one Thrift call and not a statement, which the driver polls every few seconds. Compiling is one call.
    private static final Duration SOCKET_TIMEOUT = Duration.ofMinutes(5);

    private final HiveUrl url;
    private final HiveLogin login;
    private final Duration answerLimit;
    private final Duration socketTimeout;

    /** Refuses a URL that does not fit the login with an {@link IllegalArgumentException}. */
    public HiveConnector(HiveUrl url, HiveLogin login) {
        this(url, login, ANSWER_LIMIT);
    }

    HiveConnector(HiveUrl url, HiveLogin login, Duration answerLimit) {
        this.url = login.withTls(url);
        this.login = login;
        this.answerLimit = answerLimit;
        this.socketTimeout = socketTimeout(url);
        if (!url.usesDiscovery()) {
            login.fit(this.url, this.url);
        }
    }

    /** Opens a connection, or fails with the cause and the remedy and without any password. */
    public Connection connect() throws SQLException {
        try {
            login.identity().keepValid();
        } catch (KerberosException e) {
            throw new SQLException(e.getMessage(), "08001");
        }
        List<HiveUrl> servers = url.usesDiscovery() ? discover() : List.of(url);
        List<String> failures = new ArrayList<>();
        for (HiveUrl server : servers) {
            try {
                HiveUrl fitted = timed(login.fit(server, url));
                return DriverConnections.within(
                        answerLimit,
                        () -> SilenceLimit.on(DriverConnections.open(fitted, login), socketTimeout),
                        Utils::closeQuietly);
            } catch (IllegalArgumentException e) {
                failures.add("Cannot connect to HiveServer2 at " + server + ". " + e.getMessage());
            } catch (SQLException e) {
                failures.add(ConnectFailure.ofServer(server, login, e));
            }
        }
        // The driver's exceptions quote the URL, so none becomes the cause.
        throw new SQLException(String.join(" ", failures), "08001");
    }

    /** Returns the hosts of a connection that the bundled driver made. Any other part of its URL may hold a secret. */
    public static Optional<String> hostsOf(Connection connection) {
        try {
            String url = connection.unwrap(HiveConnection.class).getConnectedUrl();
            return Optional.of(HiveUrl.parse(url).toString());
        } catch (SQLException | IllegalArgumentException ofAnotherPool) {
            return Optional.empty();
        }
    }

    Duration answerLimit() {
        return answerLimit;
    }

    HiveUrl timed(HiveUrl server) {
        // The driver reads this number as seconds over HTTP, and as milliseconds otherwise.
        long timeout = server.usesHttp() ? socketTimeout.plusMillis(999).toSeconds() : socketTimeout.toMillis();
        // Over HTTP a retry sends a statement again that Hive may already be running. It also logs the URL.
        return server.with("socketTimeout", Long.toString(timeout)).with("retries", "0");
    }

    // Discovery is a step of its own because the timeout's unit depends on the transport that a server publishes.
    private List<HiveUrl> discover() throws SQLException {
        List<HiveUrl> servers = new ArrayList<>();
        try {
            DriverConnections.within(answerLimit, () -> HiveConnection.getAllUrls(url.forDriver()))
                    .forEach(found -> servers.add(at(found)));
        } catch (SQLException e) {
            throw new SQLException(ConnectFailure.ofDiscovery(url, e), "08001");
        }
        Collections.shuffle(servers);
        return servers;
    }

    private HiveUrl at(JdbcConnectionParams found) {
        HiveUrl server =
                url.without("serviceDiscoveryMode").withHosts(List.of(found.getHost() + ":" + found.getPort()));
        for (Map.Entry<String, String> published : found.getSessionVars().entrySet()) {
            if (!url.parameters().containsKey(published.getKey())) {
                server = server.withDefault(published.getKey(), published.getValue());
            }
        }
        return server;
    }

    private static Duration socketTimeout(HiveUrl url) {
        String millis = url.parameters().get("socketTimeout");
        if (millis == null) {
            return SOCKET_TIMEOUT;
        }
        if (!millis.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(
                    "socketTimeout in the URL is not a number of milliseconds. Write it as in socketTimeout=600000.");
        }
        return Duration.ofMillis(Long.parseLong(millis));
    }
}
