package io.hivesync.mysql;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sets all that a session's results depend on, since it inherits them from the server's global variables and from
 * init_connect.
 *
 * <p>Two kinds are left alone. Limits on memory guard the server, and a query that passes one fails with an error. And
 * variables such as div_precision_increment and lc_time_names decide what a virtual column holds, so they must be the
 * same as for the application.
 */
public final class SessionSettings {
    /** The source waits this long for a client that is slow on purpose. */
    public static final Duration PATIENT = Duration.ofDays(1);

    /**
     * The source waits this long for a client that may hold a lock. Such a client pauses for a minute at most, for a
     * semi-synchronous commit.
     */
    public static final Duration PROMPT = Duration.ofMinutes(2);

    /** A short wait keeps a locked table from holding up the others. */
    static final String LOCK_WAIT = "lock_wait_timeout = 2";

    private static final String UNLIMITED = "18446744073709551615";

    private static final String OF_EVERY_SERVER = String.join(
            ", ",
            "SET NAMES utf8mb4",
            // An open transaction would keep its metadata locks, and its old view of the rows.
            "autocommit = 1, completion_type = 'NO_CHAIN'",
            // Each server skips the comment that is for the other kind.
            "sql_select_limit = " + UNLIMITED
                    + " /*!50708 , max_execution_time = 0 */ /*M!100101 , max_statement_time = 0 */",
            "max_join_size = " + UNLIMITED + ", sql_big_selects = 1",
            "time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', sql_auto_is_null = 0, sql_buffer_result = 0",
            "sql_quote_show_create = 1, group_concat_max_len = 16777216",
            // Chunks are cut in the order of the whole key.
            "max_sort_length = 8192, sort_buffer_size = 2097152",
            // Capture reads errors and warnings, so they must be complete and in English. MySQL lets only an
            // administrator set max_error_count.
            "lc_messages = 'en_US', sql_notes = 0 /*M! , max_error_count = 65535 */",
            LOCK_WAIT,
            "wait_timeout = " + PATIENT.toSeconds() + ", net_write_timeout = " + PROMPT.toSeconds());

    private static final Map<String, String> OF_SOME_SERVERS = Map.ofEntries(
            // Row events hold a generated key, whether or not the catalog shows it.
            entry("show_gipk_in_create_table_and_information_schema", "ON"),
            entry("information_schema_stats_expiry", "0"),
            entry("range_optimizer_max_mem_size", "8388608"),
            // Each of these features could return rows that are out of date.
            entry("query_cache_type", "OFF"),
            entry("use_secondary_engine", "OFF"),
            entry("system_versioning_asof", "DEFAULT"),
            // If this were on, the binlog stream would leave out the changes of sessions that have set it.
            entry("skip_replication", "OFF"),
            entry("default_master_connection", "''"),
            entry("idle_transaction_timeout", "0"),
            entry("idle_readonly_transaction_timeout", "0"));

    private SessionSettings() {}

    /**
     * Sets up a session, and returns the assignments of those variables that only some servers have.
     *
     * @param ofThisServer what an earlier call returned for this server, which saves a listing of its variables; or
     *     null
     */
    static String apply(Connection connection, @Nullable String ofThisServer) throws SQLException {
        Sql.execute(connection, OF_EVERY_SERVER);
        // This ends any transaction that init_connect has begun.
        Sql.execute(connection, "COMMIT");

        // Each read of the catalog must see the newest definitions, also within a transaction.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        String known = ofThisServer == null ? knownTo(connection) : ofThisServer;
        if (!known.isEmpty()) {
            Sql.execute(connection, "SET SESSION " + known);
        }
        return known;
    }

    private static String knownTo(Connection connection) throws SQLException {
        String names = OF_SOME_SERVERS.keySet().stream().collect(joining("', '", "('", "')"));
        return Sql.show(connection, "SHOW SESSION VARIABLES WHERE Variable_name IN " + names).keySet().stream()
                .map(name -> name + " = " + OF_SOME_SERVERS.get(name))
                .collect(joining(", "));
    }

    /** Has the source drop a connection, and with it its locks, once it has neither read nor written for this long. */
    public static void dropIfSilent(Connection connection, Duration silence) throws SQLException {
        long seconds = silence.toSeconds();
        Sql.execute(connection, "SET SESSION wait_timeout = " + seconds + ", net_write_timeout = " + seconds);
    }
}
