package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.Sql;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs seeded random DML and DDL on one database. The server refuses many of the statements, and those do not count. */
final class RandomSession implements AutoCloseable {
    private static final String[] TABLES = {"t0", "t1", "t2"};

    /** The statements that ran, to make a case of. */
    final List<String> log = new ArrayList<>();

    private final Connection connection;
    private final Random random;
    private final RandomTypes types;
    private final Map<String, Map<String, String>> columnsByTable = new TreeMap<>();
    private final Set<String> computed = new HashSet<>();
    private final String database;
    private int names;

    RandomSession(MySqlServer source, String database, Random random) throws IOException, SQLException {
        this.connection = source.connect();
        this.random = random;
        this.types = new RandomTypes(random, Sources.isMariaDb(source));
        this.database = database;
        connection.setCatalog(database);
        Sql.execute(connection, "CREATE DATABASE side_" + database);
    }

    private boolean run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            log.add(sql);
            return true;
        } catch (SQLException e) {
            if (Sql.isConnectionLost(e)) {
                throw new SQLException("The server was lost at " + sql, e);
            }
            return false;
        }
    }

    /** Runs one DDL statement that the server takes. */
    void define() throws SQLException {
        boolean ran = false;
        while (!ran) {
            run("SET binlog_format = ROW, sql_mode = " + ddlMode() + ", " + settings());
            ran = runDdl(columnsByTable.isEmpty() ? create() : ddl());
        }
        columnsByTable.clear();
        computed.clear();
        for (String table : Sql.query(connection, "SHOW TABLES", row -> row.getString(1))) {
            Map<String, String> columns = new LinkedHashMap<>();
            for (List<String> column : Sql.query(
                    connection,
                    "SHOW COLUMNS FROM " + table,
                    row -> List.of(row.getString(1), row.getString(2), Sql.text(row, 6)))) {
                columns.put(column.get(0), column.get(1));
                if (column.get(2).matches(".*(VIRTUAL|STORED).*")) {
                    computed.add(table + "." + column.get(0));
                }
            }
            columnsByTable.put(table, columns);
        }
    }

    private String ddlMode() {
        return types.pick(
                "DEFAULT",
                "DEFAULT",
                "DEFAULT",
                "''",
                "''",
                "'ANSI'",
                "'NO_ZERO_IN_DATE'",
                "'STRICT_ALL_TABLES,ALLOW_INVALID_DATES'",
                "'PAD_CHAR_TO_FULL_LENGTH'",
                types.mariaDb() ? "'EMPTY_STRING_IS_NULL,TIME_ROUND_FRACTIONAL'" : "'TIME_TRUNCATE_FRACTIONAL'");
    }

    /** Settings that differ from one of an application's sessions to the next. */
    private String settings() {
        return "time_zone = " + types.pick("SYSTEM", "'+05:45'")
                + ", div_precision_increment = " + types.pick("4", "4", "8")
                + ", explicit_defaults_for_timestamp = " + !types.oneIn(5)
                + ", default_storage_engine = " + (types.oneIn(20) ? types.engine() : "InnoDB")
                + (types.mariaDb()
                        ? ", system_versioning_alter_history = KEEP"
                        : ", sql_generate_invisible_primary_key = " + types.oneIn(5)
                                + ", show_gipk_in_create_table_and_information_schema = " + types.oneIn(2));
    }

    private boolean runDdl(String sql) throws SQLException {
        Matcher conditional =
                Pattern.compile("CREATE TABLE IF NOT EXISTS (\\w+)").matcher(sql);
        if (conditional.lookingAt() && types.oneIn(2) && run("LOCK TABLES " + conditional.group(1) + " WRITE")) {
            return run(sql) & run("UNLOCK TABLES");
        }
        // The setting is global, so other sessions may get the old format too.
        if (types.mariaDb() && types.oneIn(12)) {
            return run("SET GLOBAL mysql56_temporal_format = OFF")
                    & run(sql)
                    & run("SET GLOBAL mysql56_temporal_format = ON");
        }
        return run(sql);
    }

    /** The columns of each table that an application can name. */
    Map<String, Set<String>> columns() {
        return Maps.transformValues(columnsByTable, Map::keySet);
    }

    private String anyOf(Map<String, ?> choices) {
        return types.pick(choices.keySet().toArray(String[]::new));
    }

    private String create() {
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        String first = "c" + ++names;
        parts.add(first + " " + (types.oneIn(2) ? "INT" : types.type()) + " NOT NULL");
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            parts.add("c" + ++names + " " + types.declaration(types.type()));
        }
        String last = "c" + names;
        if (types.oneIn(4)) {
            parts.add("g" + ++names + " " + types.generated(types.pick(first, last), last));
        }
        boolean versioned = types.mariaDb() && types.oneIn(10);
        if (versioned && types.oneIn(2)) {
            parts.add("s" + ++names + " TIMESTAMP(6) AS ROW START, e" + names + " TIMESTAMP(6) AS ROW END"
                    + types.sometimes(2, " INVISIBLE") + ", PERIOD FOR SYSTEM_TIME (s" + names + ", e" + names + ")");
        }
        if (!columnsByTable.isEmpty() && types.oneIn(6)) {
            String parent = anyOf(columnsByTable);
            Map.Entry<String, String> referenced =
                    columnsByTable.get(parent).entrySet().iterator().next();
            parts.add("f" + ++names + " " + referenced.getValue() + ", FOREIGN KEY (f" + names + ") REFERENCES "
                    + parent + " (" + referenced.getKey() + ") ON DELETE " + types.pick("CASCADE", "SET NULL")
                    + " ON UPDATE CASCADE");
        }
        String key = types.pick(
                "PRIMARY KEY (%s)",
                "PRIMARY KEY (%s)",
                "PRIMARY KEY (%s, " + last + ")",
                "UNIQUE (%s)" + types.sometimes(3, " USING HASH"),
                "INDEX (%s)");
        return "CREATE TABLE " + types.sometimes(5, "IF NOT EXISTS ") + types.pick(TABLES)
                + parts.add(key.formatted(first))
                + types.sometimes(3, " CHARSET " + types.charset()) + types.sometimes(5, " ENGINE = " + types.engine())
                + (versioned ? " WITH SYSTEM VERSIONING" : "")
                + types.sometimes(10, " PARTITION BY KEY (" + first + ") PARTITIONS 2");
    }

    private String ddl() {
        String table = anyOf(columnsByTable);
        String other = types.pick(TABLES);
        return switch (random.nextInt(30)) {
            case 0, 1 -> create();
            case 2 -> "CREATE TABLE " + other + types.pick(" LIKE ", " AS SELECT * FROM ") + table;
            case 3 -> "RENAME TABLE " + table + " TO " + other;
            case 4 -> "RENAME TABLE " + table + " TO swap, " + other + " TO " + table + ", swap TO " + other;
            case 5 -> types.pick("DROP TABLE ", "TRUNCATE ") + table;
            case 6 ->
                types.pick(
                        "ALTER DATABASE CHARSET " + types.charset(),
                        "OPTIMIZE TABLE " + table,
                        "CREATE TABLE IF NOT EXISTS " + table + " (other INT)",
                        "ALTER TABLE " + table + " TRUNCATE PARTITION p0");
            default ->
                "ALTER TABLE " + table + " "
                        + Stream.generate(() -> clause(columnsByTable.get(table)))
                                .limit(types.oneIn(3) ? 2 + random.nextInt(2) : 1)
                                .collect(joining(", "));
        };
    }

    private String clause(Map<String, String> columns) {
        String column = anyOf(columns);
        String name = types.oneIn(5) ? anyOf(columns) : "c" + ++names;
        String place = types.pick("", "", "", " FIRST", " AFTER " + anyOf(columns));
        String type = types.oneIn(8)
                ? types.type()
                : types.oneIn(5) ? columns.get(column) : types.typeLike(columns.get(column));
        String ifExists = types.mariaDb() ? types.sometimes(6, "IF EXISTS ") : "";
        return switch (random.nextInt(23)) {
            case 0, 1, 2, 3, 4, 5 ->
                "ADD " + types.sometimes(2, "COLUMN ") + ifExists.replace("IF", "IF NOT") + name + " "
                        + types.declaration(types.type()) + place;
            case 6, 7 -> "DROP " + ifExists + column.toUpperCase(Locale.ROOT);
            case 8, 9, 10, 11, 12 -> "MODIFY " + ifExists + column + " " + types.declaration(type) + place;
            case 13 -> "CHANGE " + ifExists + column + " " + name + " " + types.declaration(type) + place;
            case 14, 15 -> "RENAME COLUMN " + column + " TO " + name;
            case 16 ->
                types.pick(
                        "DROP PRIMARY KEY",
                        "ADD PRIMARY KEY (" + column + ")",
                        "ADD UNIQUE (" + column + ")",
                        "DROP INDEX " + column);
            case 17 -> types.pick("CONVERT TO CHARACTER SET ", "DEFAULT CHARSET = ") + types.charset();
            case 19 ->
                types.pick("ADD " + name, "MODIFY " + column) + " " + types.generated(anyOf(columns), anyOf(columns));
            case 20 ->
                types.oneIn(2)
                        ? "DROP " + column + ", ADD " + column + " " + types.declaration(type)
                        : "ENGINE = " + types.engine();
            case 21 ->
                types.mariaDb()
                        ? types.pick("ADD", "DROP") + " SYSTEM VERSIONING"
                        : "ADD INDEX ((LENGTH(" + column + ")))";
            case 18 -> "RENAME TO " + types.pick(TABLES);
            default ->
                types.pick(
                        "COMMENT 'x'",
                        "ENGINE = InnoDB",
                        "FORCE",
                        "ALGORITHM = COPY",
                        "ADD INDEX (" + column + ")",
                        "ALTER " + column
                                + (types.mariaDb()
                                        ? " DROP DEFAULT"
                                        : types.pick(" DROP DEFAULT", " SET VISIBLE", " SET INVISIBLE")));
        };
    }

    /** Runs a few writes, in some kind of transaction and of binlog format. */
    void write() throws SQLException {
        if (columnsByTable.isEmpty()) {
            return;
        }
        if (types.oneIn(10)) {
            writeThroughMergeTable();
        }
        run("SET sql_mode = " + types.pick("''", "''", "'ALLOW_INVALID_DATES'") + ", " + settings()
                + ", binlog_row_image = " + types.pick("FULL", "FULL", "FULL", "MINIMAL", "NOBLOB")
                + ", binlog_format = " + (types.oneIn(40) ? "STATEMENT" : "ROW")
                + (types.mariaDb()
                        ? ""
                        : ", binlog_transaction_compression = " + types.oneIn(3) + ", binlog_row_value_options = "
                                + types.pick("''", "'PARTIAL_JSON'")));
        String xid = "'" + connection.getCatalog() + ++names + "'";
        String kind = types.pick("auto", "auto", "commit", "savepoint", "rollback", "xa");
        run(kind.equals("auto") ? "DO 0" : kind.equals("xa") ? "XA START " + xid : "BEGIN");
        for (int left = 2 + random.nextInt(3); left > 0; left--) {
            String table = anyOf(columnsByTable);
            run(dml(table, table));
            if (left == 2 && kind.equals("savepoint")) {
                run("SAVEPOINT s");
            }
        }
        List<String> ending =
                switch (kind) {
                    case "savepoint" -> List.of("ROLLBACK TO s", "COMMIT");
                    case "rollback" -> List.of("ROLLBACK");
                    case "xa" ->
                        List.of(
                                "XA END " + xid,
                                "XA PREPARE " + xid,
                                types.pick("XA COMMIT ", "XA COMMIT ", "XA ROLLBACK ") + xid);
                    default -> List.of("COMMIT");
                };
        for (String statement : ending) {
            run(statement);
        }
    }

    // The server lets this through only where the table is a MyISAM one.
    private void writeThroughMergeTable() throws SQLException {
        String member = anyOf(columnsByTable);
        String merge = types.sometimes(2, "side_") + database + ".merged";
        if (run("CREATE TABLE " + merge + " LIKE " + member)) {
            if (run("ALTER TABLE " + merge + " ENGINE = MERGE UNION = (" + database + "." + member
                    + ") INSERT_METHOD = LAST")) {
                run(types.oneIn(4) ? "TRUNCATE " + merge : dml(merge, member));
            }
            run("DROP TABLE " + merge);
        }
    }

    /** Takes the table to write, and the one whose columns it has. */
    private String dml(String table, String like) {
        Map<String, String> columns = columnsByTable.get(like);
        String column = anyOf(columns);
        String some = " ORDER BY " + anyOf(columns) + types.pick("", " DESC") + " LIMIT " + (1 + random.nextInt(2));
        List<String> written = columns.keySet().stream()
                .filter(name -> !computed.contains(like + "." + name) && !types.oneIn(8))
                .toList();
        Supplier<String> row = () -> written.stream()
                .map(name -> types.oneIn(8) ? "NULL" : types.value(columns.get(name)))
                .collect(joining(", ", "(", ")"));
        String value = columns.get(column).equals("json") && !types.oneIn(3)
                ? types.pick(
                                "JSON_SET(%s, '$.a', 'z')",
                                "JSON_REMOVE(%s, '$.b[0]')", "JSON_REPLACE(%s, '$[1]', 7, '$.b[1].c', 'x')")
                        .formatted(column)
                : types.value(columns.get(column));
        return switch (random.nextInt(7)) {
            case 0 -> "DELETE FROM " + table + some;
            case 1, 2 -> "UPDATE IGNORE " + table + " SET " + column + " = " + value + some;
            default ->
                types.pick("INSERT IGNORE", "INSERT IGNORE", "REPLACE") + " INTO " + table + " ("
                        + String.join(", ", written) + ") VALUES " + row.get() + ", " + row.get();
        };
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            Sql.execute(connection, "DROP DATABASE side_" + database);
        }
    }
}
