package io.hivesync.mysql;

import com.google.common.base.Throwables;
import io.hivesync.model.Names;
import io.hivesync.model.TableName;
import io.hivesync.util.Redaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.mariadb.jdbc.export.MaxAllowedPacketException;

/** Runs queries on the source, quotes names, and classifies the server's errors. */
public final class Sql {
    public static final int DATABASE_DENIED = 1044;

    static final String LOGIN_REFUSED = "28000";
    private static final Set<Integer> DENIED = Set.of(DATABASE_DENIED, 1142, 1143, 1227);
    private static final Set<Integer> MISSING = Set.of(1049, 1146);
    // These errors quote only names: an unknown column or variable, a refused host, a spent limit, or a binlog fault.
    private static final Set<Integer> OF_NAMES = Set.of(1054, 1193, 1129, 1130, 1226, 1236);
    static final int LOCK_WAIT_TIMEOUT = 1205;

    private static final String KILLED = "70100";

    private Sql() {}

    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    public static String quote(String identifier) {
        return Names.quoted(identifier);
    }

    public static String quote(TableName table) {
        return quote(table.database()) + '.' + quote(table.table());
    }

    public static String hex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static <T> List<T> query(Connection connection, String sql, RowMapper<T> mapper, String... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    rows.add(mapper.map(result));
                }
            }
            Warnings.requireWhole(statement);
            return rows;
        }
    }

    /** Runs a query that gives exactly one row. */
    public static <T> T one(Connection connection, String sql, RowMapper<T> mapper, String... parameters)
            throws SQLException {
        return query(connection, sql, mapper, parameters).get(0);
    }

    public static <K, V> Map<K, V> map(Connection connection, String sql, RowMapper<K> key, RowMapper<V> value)
            throws SQLException {
        Map<K, V> map = new HashMap<>();
        query(connection, sql, row -> Map.entry(key.map(row), value.map(row)))
                .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    /** Returns the column's text, with NULL as the empty string. */
    public static String text(ResultSet row, int column) throws SQLException {
        return Objects.toString(row.getString(column), "");
    }

    /** Returns the rows of a SHOW VARIABLES or SHOW STATUS, by lower-case name. */
    static Map<String, String> show(Connection connection, String sql) throws SQLException {
        return map(connection, sql, row -> row.getString(1).toLowerCase(Locale.ROOT), row -> text(row, 2));
    }

    public static boolean isConnectionLost(SQLException e) {
        return e instanceof SQLNonTransientConnectionException
                || String.valueOf(e.getSQLState()).matches("08...|" + KILLED);
    }

    /** Lets a caller that can do without one answer still stop for a connection that is gone. */
    public static void rethrowIfConnectionLost(SQLException e) throws SQLException {
        if (isConnectionLost(e)) {
            throw e;
        }
    }

    public static boolean isLoginRefused(SQLException e) {
        return LOGIN_REFUSED.equals(e.getSQLState());
    }

    /** Tells whether the driver gave up on a row beyond {@link SourceSettings#largestRow}, and on its connection. */
    public static boolean isRowTooLarge(SQLException e) {
        return Throwables.getCausalChain(e).stream().anyMatch(MaxAllowedPacketException.class::isInstance);
    }

    public static boolean isDenied(SQLException e) {
        return DENIED.contains(e.getErrorCode());
    }

    public static boolean isMissing(SQLException e) {
        return MISSING.contains(e.getErrorCode());
    }

    public static boolean isLocked(SQLException e) {
        return e.getErrorCode() == LOCK_WAIT_TIMEOUT;
    }

    /** Returns the server's message, less its values and the connection number that makes each repeat look new. */
    public static String message(SQLException e) {
        String message = String.valueOf(e.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
        return mayQuoteValue(e) ? Redaction.firstLine(message) : message;
    }

    private static boolean mayQuoteValue(SQLException e) {
        boolean ofSession = isConnectionLost(e) || isLoginRefused(e) || isDenied(e);
        boolean namesOnly =
                ofSession || e instanceof UnusableRead || isMissing(e) || OF_NAMES.contains(e.getErrorCode());
        boolean ofData =
                e instanceof SQLDataException || String.valueOf(e.getSQLState()).startsWith("22");
        return !namesOnly && (e.getErrorCode() > 0 || ofData);
    }
}
