package io.hivesync.sandbox.oracle;

import io.hivesync.sandbox.hive.Site;
import io.hivesync.sandbox.host.TableFormat;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads tables and rows from MySQL. */
final class OracleSource {
    private static final Set<String> SYSTEM = Set.of("information_schema", "mysql", "performance_schema", "sys");

    private final Connection mysql;
    private final Site site;
    private final TableFormat format;

    OracleSource(Connection mysql, Site site, TableFormat format) throws SQLException {
        this.format = format;
        this.site = site;
        this.mysql = mysql;
        try (Statement statement = mysql.createStatement()) {
            statement.execute("SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'");
        }
    }

    List<String> userDatabases() throws SQLException {
        return Queries.firstColumn(mysql, "SHOW DATABASES").stream()
                .filter(database -> !SYSTEM.contains(database))
                .toList();
    }

    List<ComparedTable> tables(String database) throws SQLException {
        List<ComparedTable> tables = new ArrayList<>();
        for (List<String> table : Queries.rows(mysql, "SHOW FULL TABLES FROM " + ExpectedNames.quote(database))) {
            if (Set.of("BASE TABLE", "SYSTEM VERSIONED").contains(table.get(1))) {
                tables.add(describe(database, table.get(0)));
            }
        }
        return tables.stream()
                .filter(table -> tables.stream().noneMatch(other -> Oracle.isHelperOf(table.name(), other.name())))
                .toList();
    }

    /** Hands over each row as Hive must hold it: the columns, and then the rescued values. */
    void readRows(ComparedTable table, Consumer<List<String>> listener) throws SQLException {
        String values = table.columns().stream()
                .map(column -> column.type().rendering().sourceSql(ExpectedNames.quote(column.name())))
                .collect(Collectors.joining(", "));
        String from = ExpectedNames.quote(table.database()) + "." + ExpectedNames.quote(table.name());
        Queries.forEachRow(mysql, "SELECT " + values + " FROM " + from, printed -> {
            List<String> row = new ArrayList<>();
            Map<String, String> rescued = new TreeMap<>();
            for (ComparedTable.Column column : table.columns()) {
                String value = printed.getString(row.size() + 1);
                Rendering rendering = column.type().rendering();
                if (value != null && rendering == Rendering.MOMENT && !Moments.fits(format, value)) {
                    rescued.put(column.hiveName(), value);
                    value = null;
                }
                row.add(value == null ? "NULL" : rendering.fromSource(value));
            }
            row.add(rescued.isEmpty() ? "NULL" : rescued.toString());
            listener.accept(row);
        });
    }

    private ComparedTable describe(String database, String table) throws SQLException {
        List<String> names = new ArrayList<>();
        List<ExpectedType> types = new ArrayList<>();
        Set<String> key = new HashSet<>();
        try (PreparedStatement query = mysql.prepareStatement("SELECT * FROM information_schema.COLUMNS"
                + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION")) {
            query.setString(1, database);
            query.setString(2, table);
            ResultSet column = query.executeQuery();
            while (column.next()) {
                // information_schema may compare names without regard to case.
                if (column.getString("TABLE_SCHEMA").equals(database)
                        && column.getString("TABLE_NAME").equals(table)) {
                    names.add(column.getString("COLUMN_NAME"));
                    types.add(ExpectedType.of(column));
                    if (column.getString("COLUMN_KEY").equals("PRI")) {
                        key.add(column.getString("COLUMN_NAME"));
                    }
                }
            }
        }
        List<String> hiveNames = format == TableFormat.HUDI
                ? ExpectedNames.hudiColumns(names, site)
                : ExpectedNames.columns(names, site);
        List<ComparedTable.Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> new ComparedTable.Column(
                        names.get(i), hiveNames.get(i), types.get(i), key.contains(names.get(i))))
                .toList();
        return new ComparedTable(database, table, columns);
    }
}
