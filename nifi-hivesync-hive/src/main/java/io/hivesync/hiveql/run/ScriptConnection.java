package io.hivesync.hiveql.run;

import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hiveql.script.ScriptStatement;
import io.hivesync.store.StoreException;
import io.hivesync.util.AbandonableCalls;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One borrowed connection, so that a script's statements share a session, and the means to undo what they set. */
final class ScriptConnection implements AutoCloseable {
    private static final String DRIVER_CONNECTION = "org.apache.hive.jdbc.HiveConnection";
    private static final Pattern ASSIGNMENT = Pattern.compile("(?is)SET\\s+([\\w.:-]+)\\s*=.*");

    private final ConnectionSource pool;
    private final Consumer<String> warnings;
    private final Deque<String> undo = new ArrayDeque<>();
    private final AbandonableCalls courier;
    private volatile @Nullable Connection connection;
    private boolean spoiled;

    ScriptConnection(ConnectionSource pool, BooleanSupplier running, Consumer<String> warnings) {
        this.courier = new AbandonableCalls(running);
        this.pool = pool;
        this.warnings = warnings;
    }

    /** Borrows where it has not yet, so that a failure to connect is never taken for a lost statement. */
    HiveSession session(Duration timeout) throws StoreException {
        try {
            Connection lent = connection;
            Connection held = lent == null ? CourierCalls.call(courier, this::borrow, () -> {}) : lent;
            return new HiveSession(() -> CourierCalls.keptOpen(courier, held), timeout);
        } catch (SQLException e) {
            throw StoreException.retryable(String.valueOf(e.getMessage()));
        }
    }

    private Connection borrow() throws SQLException {
        Connection lent = pool.get();
        connection = lent;
        return lent;
    }

    /** Notes what the statement is about to change in the session. */
    void before(ScriptStatement statement, HiveSession hive) throws StoreException {
        Matcher assignment = ASSIGNMENT.matcher(statement.text());
        if (statement.startsWith("USE")) {
            undo.push("USE "
                    + HiveQl.identifier(
                            hive.query("SELECT current_database()").get(0).get(0)));
        } else if (assignment.matches()) {
            List<List<String>> shown = show(assignment.group(1), hive);
            String line = shown.size() == 1 ? shown.get(0).get(0) : "";
            // Hive cannot unset what had no value, and would expand a variable in one that is set back.
            if (line.startsWith(assignment.group(1) + "=") && !line.contains("${")) {
                undo.push("SET " + line);
            } else {
                spoiled = true;
            }
        } else if (statement.isSessionSetup() || statement.startsWith("CREATE", "TEMPORARY")) {
            spoiled = true;
        }
    }

    private static List<List<String>> show(String setting, HiveSession hive) throws StoreException {
        try {
            return hive.query("SET " + setting);
        } catch (StoreException e) {
            if (HiveFault.of(e).passes()) {
                throw e;
            }
            // Asking for a variable that is not set is an error.
            return List.of();
        }
    }

    /**
     * Leaves no trace of a script: sets back what can be, and else ends the session so that the pool drops it.
     *
     * @return whether there was any
     */
    boolean reset() {
        boolean changed = spoiled || !undo.isEmpty();
        try {
            while (!undo.isEmpty()) {
                session(Duration.ZERO).execute(undo.pop());
            }
        } catch (StoreException e) {
            undo.clear();
            spoiled = true;
        }
        if (spoiled) {
            courier.tidy(this::discard);
        }
        spoiled = false;
        return changed;
    }

    private void endSession(Connection pooled) {
        try {
            Class<?> driver =
                    Class.forName(DRIVER_CONNECTION, false, pooled.getClass().getClassLoader());
            Object real = driver.isInstance(pooled) ? pooled : pooled.unwrap(driver);
            closeQuietly((Connection) real);
        } catch (ClassNotFoundException | SQLException e) {
            warnings.accept("A script left a variable, a resource or a temporary object in its Hive session, and this"
                    + " pool gives no way to end that session. Use a HiveConnectionPool.");
        }
    }

    private void discard() {
        Optional.ofNullable(connection).ifPresent(this::endSession);
        giveBack();
    }

    private void giveBack() {
        Optional.ofNullable(connection).ifPresent(ScriptConnection::closeQuietly);
        connection = null;
    }

    @Override
    public void close() {
        try (courier) {
            // A statement that was left has not had its settings set back.
            courier.tidy(courier.hasLeft() ? this::discard : this::giveBack);
        }
    }

    private static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            // It is broken, which the pool finds out before it lends it again.
        }
    }
}
