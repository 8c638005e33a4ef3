package io.hivesync.hiveql.run;

import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hiveql.script.ScriptStatement;
import io.hivesync.store.StoreException;
import io.hivesync.util.AbandonableCalls;
import io.hivesync.util.Clock;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.dbcp2.Utils;
import org.jspecify.annotations.Nullable;

/** Holds one borrowed connection, so that a script's statements share a session, and undoes what they set in it. */
final class ScriptConnection implements AutoCloseable {
    private static final String DRIVER_CONNECTION = "org.apache.hive.jdbc.HiveConnection";
    private static final Pattern ASSIGNMENT = Pattern.compile("(?is)SET\\s+([\\w.:-]+)\\s*=.*");

    private final ConnectionSource pool;
    private final Consumer<String> warnings;
    private final Deque<String> undo = new ArrayDeque<>();
    private final AbandonableCalls calls;
    private volatile @Nullable Connection connection;
    private boolean mustEndSession;

    ScriptConnection(ConnectionSource pool, BooleanSupplier running, Consumer<String> warnings) {
        this.calls = new AbandonableCalls(running, Clock.SYSTEM);
        this.pool = pool;
        this.warnings = warnings;
    }

    /** Borrows the connection before any statement runs, so that a failure to connect is never taken for a lost statement. */
    HiveSession session(Duration timeout) throws StoreException {
        try {
            Connection lent = connection;
            return HiveSession.on(lent == null ? calls.call(this::borrow) : lent, timeout, calls);
        } catch (SQLException | CancellationException e) {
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
            String database = hive.firstColumn("SELECT current_database()").get(0);
            undo.push("USE " + HiveQl.identifier(database));
        } else if (assignment.matches()) {
            List<List<String>> shown = show(assignment.group(1), hive);
            String line = shown.size() == 1 ? shown.get(0).get(0) : "";
            // Hive cannot unset what had no value, and would expand a variable in one that is set back.
            if (line.startsWith(assignment.group(1) + "=") && !line.contains("${")) {
                undo.push("SET " + line);
            } else {
                mustEndSession = true;
            }
        } else if (statement.isSessionSetup() || statement.startsWith("CREATE", "TEMPORARY")) {
            mustEndSession = true;
        }
    }

    private static List<List<String>> show(String setting, HiveSession hive) throws StoreException {
        try {
            return hive.query("SET " + setting);
        } catch (StoreException e) {
            if (HiveFault.of(e).isRetryable()) {
                throw e;
            }
            // Asking for a variable that is not set is an error.
            return List.of();
        }
    }

    /**
     * Removes a script's traces from the session. If some cannot be undone, it ends the session so that the pool drops it.
     *
     * @return whether the script had changed the session
     */
    boolean reset() {
        boolean changed = mustEndSession || !undo.isEmpty();
        try {
            while (!undo.isEmpty()) {
                session(Duration.ZERO).execute(undo.pop());
            }
        } catch (StoreException e) {
            undo.clear();
            mustEndSession = true;
        }
        if (mustEndSession) {
            calls.cleanUp(this::discard);
        }
        mustEndSession = false;
        return changed;
    }

    private void endSession(Connection pooled) {
        try {
            Class<?> driver =
                    Class.forName(DRIVER_CONNECTION, false, pooled.getClass().getClassLoader());
            Object real = driver.isInstance(pooled) ? pooled : pooled.unwrap(driver);
            Utils.closeQuietly((AutoCloseable) real);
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
        Utils.closeQuietly((AutoCloseable) connection);
        connection = null;
    }

    @Override
    public void close() {
        // An abandoned statement may have left its settings in the session.
        calls.cleanUp(calls.hasAbandoned() ? this::discard : this::giveBack);
    }
}
