package io.hivesync.mysql;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.util.log.Loggers;

/** Opens connections to one node, and can cut them all from another thread. */
public final class Connector implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(15);

    // The built-in driver logs each server error as a warning, with any key value that the error quotes. Its only
    // switch
    // is a system property, which is restored at once because other NARs' drivers read it too.
    static {
        String before = System.setProperty(Loggers.NO_LOGGER_PROPERTY, "true");
        Loggers.init();
        if (before == null) {
            System.clearProperty(Loggers.NO_LOGGER_PROPERTY);
        } else {
            System.setProperty(Loggers.NO_LOGGER_PROPERTY, before);
        }
    }

    private final SourceSettings settings;
    private final Node node;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile @Nullable String sessionSettings;
    private Tls.Mode tls;

    Connector(SourceSettings settings, Node node) {
        this.settings = settings;
        this.node = node;
        this.tls = settings.tls().effectiveMode();
    }

    /** Returns a connector that is closed separately. For the same node, it reuses the TLS mode and variables. */
    Connector to(Node other) {
        Connector connector = new Connector(settings, other);
        if (other.equals(node)) {
            connector.tls = tls;
            connector.sessionSettings = sessionSettings;
        }
        return connector;
    }

    SourceSettings settings() {
        return settings;
    }

    Node node() {
        return node;
    }

    Connection forQueries() throws SQLException {
        Connection connection = connect(settings.queryDriver().orElseGet(org.mariadb.jdbc.Driver::new));
        awaitAnswers(connection, QUERY_TIMEOUT);
        return connection;
    }

    /** Runs a query that a live server answers at once, and so waits no longer for it than for a connection. */
    <T> List<T> ask(Connection connection, String sql, Sql.RowMapper<T> mapper) throws SQLException {
        awaitAnswers(connection, settings.timeout());
        try {
            return Sql.query(connection, sql, mapper);
        } finally {
            if (!connection.isClosed()) {
                awaitAnswers(connection, QUERY_TIMEOUT);
            }
        }
    }

    private static void awaitAnswers(Connection connection, Duration timeout) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis()));
    }

    public org.mariadb.jdbc.Connection forBinlog() throws SQLException {
        Connection connection = connect(new org.mariadb.jdbc.Driver());
        // Back pressure can stop the reading for hours. That is harmless, since this connection holds no lock.
        SessionSettings.dropIfSilent(connection, SessionSettings.PATIENT);
        return (org.mariadb.jdbc.Connection) connection;
    }

    private Connection connect(Driver driver) throws SQLException {
        Connection connection = open(driver);
        for (Connection known : List.copyOf(open)) {
            if (known.isClosed()) {
                open.remove(known);
            }
        }
        open.add(connection);
        if (closed) {
            connection.close();
        }
        sessionSettings = SessionSettings.apply(connection, sessionSettings);
        return connection;
    }

    private Connection open(Driver driver) throws SQLException {
        String address = "://" + node + "/";
        try (DriverOptions given = new DriverOptions(settings, tls)) {
            if (driver.acceptsURL("jdbc:mariadb" + address)) {
                Properties options = given.mariaDb();
                return driver instanceof org.mariadb.jdbc.Driver && UnusualHosts.includes(node)
                        ? UnusualHosts.connect(driver, node, options)
                        : driver.connect("jdbc:mariadb" + address, options);
            }
            if (driver.acceptsURL("jdbc:mysql" + address)) {
                return driver.connect("jdbc:mysql" + address, given.mySql());
            }
            throw new SQLException(
                    driver.getClass().getName() + " is no driver for MySQL. Correct MySQL Driver Class Name");
        } catch (SQLException e) {
            if (tls != Tls.Mode.PREFERRED || !ConnectFault.isWithoutTls(e)) {
                throw e;
            }
            tls = Tls.Mode.DISABLED;
            return open(driver);
        }
    }

    /** Closes a connection without first reading the rest of its result. */
    public void cut(Connection connection) {
        try {
            // A connection is aborted only once, because MySQL's own driver fails on any call after that.
            if (open.remove(connection) && !connection.isClosed()) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException e) {
            // The connection is being given up anyway, and the server ends its side when the socket closes.
        }
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        open.forEach(this::cut);
    }
}
