package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.SourceSettings;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.Tls;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sets the source up for a test. */
public final class Sources {
    private static final AtomicLong LAST_NUMBER = new AtomicLong(System.currentTimeMillis());

    private Sources() {}

    /** Returns a name that no earlier run has used, since an attached stack keeps its tables. */
    public static String freshName(String prefix) {
        return prefix + "_" + Long.toString(LAST_NUMBER.incrementAndGet(), Character.MAX_RADIX);
    }

    public static String freshDatabase(MySqlServer source, String prefix) throws IOException {
        String database = freshName(prefix);
        run(source, "", "CREATE DATABASE " + database);
        return database;
    }

    /**
     * Runs a script in a new session, as the stock client would but without its start-up time. The server splits the
     * statements, so a trigger's body needs no DELIMITER.
     */
    public static void run(MySqlServer source, String database, String script) throws IOException {
        String url = "jdbc:mariadb://" + source.address() + "/" + database + "?allowMultiQueries=true";
        try (Connection connection = DriverManager.getConnection(url, "root", "");
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            // The driver adds modes of its own.
            statement.execute("SET sql_mode = DEFAULT");
            statement.execute(script);
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static boolean isMariaDb(MySqlServer source) throws IOException {
        return source.source().toString().equals("mariadb");
    }

    /** The rows of a query, as the server prints them. */
    public static List<List<String>> select(MySqlServer source, String query) throws IOException, SQLException {
        try (Connection connection = source.connect()) {
            Sql.execute(connection, "SET time_zone = '+00:00'");
            return Sql.query(connection, query, row -> {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    values.add(row.getString(i));
                }
                return values;
            });
        }
    }

    /** Ends every connection of an account from the server's side. */
    public static void dropConnections(MySqlServer source, String user) throws IOException, SQLException {
        List<List<String>> ids =
                select(source, "SELECT ID FROM information_schema.PROCESSLIST WHERE USER = '" + user + "'");
        assertThat(ids).isNotEmpty();
        try (Connection connection = source.connect()) {
            for (List<String> id : ids) {
                try {
                    Sql.execute(connection, "KILL " + id.get(0));
                } catch (SQLException e) {
                    // Capture closes its other connections when one breaks.
                }
            }
        }
    }

    public static SourceSettings flowAccount(MySqlServer source) throws IOException {
        return login(source, MySqlServer.FLOW_USER, MySqlServer.FLOW_PASSWORD);
    }

    /** Logs in without TLS, whose handshakes would take a quarter of the time on a MySQL under qemu. The tests of TLS and those through NiFi use it. */
    static SourceSettings login(MySqlServer source, String user, String password) throws IOException {
        return new SourceSettings(
                Node.parseList(source.address()),
                user,
                password,
                Duration.ofSeconds(30),
                OptionalLong.empty(),
                new Tls(Tls.Mode.DISABLED, null, null),
                Optional.empty(),
                SourceSettings.USUAL_LARGEST_ROW);
    }

    /** Tells of a capture state whether all that the source has committed by now has gone out. */
    public static Predicate<Map<String, String>> caughtUpWithNow(MySqlServer source) throws IOException, SQLException {
        FilePosition end = CaptureView.endOf(source).file();
        return state -> StateCodec.decode(state)
                .filter(now -> CaptureView.hasSentAll(now, end))
                .isPresent();
    }

    /** Makes an account whose password is its name. */
    public static String account(MySqlServer source, String user, String... grants) throws IOException {
        StringBuilder script = new StringBuilder("CREATE USER '" + user + "'@'%' IDENTIFIED BY '" + user + "';");
        Stream.of(grants).forEach(grant -> script.append("GRANT " + grant + " TO '" + user + "'@'%';"));
        source.run(script.toString());
        return user;
    }
}
