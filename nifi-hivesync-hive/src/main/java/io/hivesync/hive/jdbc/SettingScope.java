package io.hivesync.hive.jdbc;

import io.hivesync.store.StoreException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives one statement its settings, and puts the connection's own back afterwards. It learns what the site forbids. */
final class SettingScope {
    /** Runs a statement, and returns its rows. */
    interface Sender {
        List<List<String>> rows(Statement statement, String sql) throws SQLException;
    }

    private final Sender sender;
    private final Set<String> refused = ConcurrentHashMap.newKeySet();
    private final Map<String, String> strictChecksOff = new ConcurrentHashMap<>();

    SettingScope(Sender sender) {
        this.sender = sender;
    }

    /** Returns the empty string if Hive has no setting of that name. */
    String get(Statement statement, String name) throws SQLException {
        return sender.rows(statement, "SET " + name).stream()
                .map(row -> row.get(0))
                .filter(line -> line.startsWith(name + "="))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst()
                .orElse("");
    }

    <T> T with(Statement statement, Map<String, String> settings, HiveSession.Work<T> work)
            throws SQLException, StoreException {
        List<String> undo = new ArrayList<>();
        try {
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                String name = setting.getKey();
                Optional<StoreException> refusal = SessionSettings.refusalOf(name, setting.getValue());
                String before = refusal.isEmpty() && refused.contains(name) ? "" : get(statement, name);
                if (before.isEmpty() || before.equals(setting.getValue())) {
                    continue;
                }
                try {
                    sender.rows(statement, "SET " + name + "=" + setting.getValue());
                    undo.add("SET " + name + "=" + before);
                } catch (SQLException e) {
                    // Without a setting that is not essential the statement goes on, and shows a lost connection
                    // itself.
                    if (HiveFault.refusesSetting(e) && refusal.isPresent()) {
                        throw refusal.get();
                    } else if (refusal.isPresent()) {
                        throw e;
                    } else if (HiveFault.refusesSetting(e)) {
                        refused.add(name);
                    }
                }
            }
            return work.run(statement);
        } finally {
            undo.forEach(assignment -> cleanUp(statement, assignment));
        }
    }

    /**
     * Also turns off the strict checks that stop HiveSync's own statements, which must read all partitions to find a key. Such a
     * check fails a statement before it runs, so it is safe to send it again.
     */
    <T> T despiteStrictMode(Statement statement, Map<String, String> settings, HiveSession.Work<T> work)
            throws SQLException, StoreException {
        while (true) {
            Map<String, String> off = Map.copyOf(strictChecksOff);
            Map<String, String> all = new HashMap<>(settings);
            all.putAll(off);
            try {
                return with(statement, all, work);
            } catch (SQLException e) {
                String check = HiveFault.strictCheckIn(e).orElseThrow(() -> e);
                strictChecksOff.putAll(
                        get(statement, SessionSettings.STRICT_MODE).isEmpty()
                                ? Map.of(check, "false")
                                : Map.of(SessionSettings.STRICT_MODE, "nonstrict"));
                if (strictChecksOff.equals(off)) {
                    // The administrator may allow the setting before the next try.
                    refused.removeAll(off.keySet());
                    throw e;
                }
            }
        }
    }

    /** Returns whether a session has this value or may take it. It leaves the session as it was. */
    boolean canHave(Statement statement, String name, String value) throws SQLException {
        String now = get(statement, name);
        if (now.isEmpty() || now.equals(value)) {
            return true;
        }
        try {
            sender.rows(statement, "SET " + name + "=" + now);
            return true;
        } catch (SQLException e) {
            if (!HiveFault.refusesSetting(e)) {
                throw e;
            }
            return false;
        }
    }

    void cleanUp(Statement statement, String sql) {
        try {
            sender.rows(statement, sql);
        } catch (SQLException e) {
            // A failed clean-up must not hide the statement's outcome. A lost connection shows in the next statement.
        }
    }
}
