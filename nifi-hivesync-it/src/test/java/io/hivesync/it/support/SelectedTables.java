package io.hivesync.it.support;

import static java.util.stream.Collectors.joining;

import io.hivesync.mysql.Sql;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.oracle.Oracle;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A database's tables as SELECT gives them, with none of the product's decoders. */
public final class SelectedTables {
    private SelectedTables() {}

    private record Printed(String name, String sql, UnaryOperator<String> canonical) {}

    public static Map<String, TableRows> of(MySqlServer source, String database) throws IOException, SQLException {
        try (Connection connection = source.connect()) {
            Sql.execute(connection, "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'");
            List<String> names = Sql.query(
                    connection,
                    "SHOW FULL TABLES FROM " + database + " WHERE Table_type NOT IN ('VIEW', 'SEQUENCE')",
                    row -> row.getString(1));
            Map<String, TableRows> tables = new TreeMap<>();
            for (String name : names) {
                if (names.stream().noneMatch(other -> Oracle.isHelperOf(name, other))) {
                    tables.put(name, read(connection, database + "." + Sql.quote(name)));
                }
            }
            return tables;
        }
    }

    private static TableRows read(Connection connection, String table) throws SQLException {
        List<Printed> columns =
                Sql.query(connection, "SHOW COLUMNS FROM " + table, row -> printed(row.getString(1), row.getString(2)));
        String select = columns.stream().map(Printed::sql).collect(joining(", ", "SELECT ", " FROM " + table));
        return new TableRows(columns.stream().map(Printed::name).toList(), Sql.query(connection, select, row -> {
            List<String> values = new ArrayList<>();
            for (Printed column : columns) {
                String value = row.getString(values.size() + 1);
                values.add(value == null ? "NULL" : column.canonical().apply(value));
            }
            return values;
        }));
    }

    private static Printed printed(String name, String declared) {
        String column = Sql.quote(name);
        String type = declared.split("\\W", 2)[0];
        if (type.matches(".*int|decimal|year|bit") && !type.endsWith("point")) {
            return new Printed(
                    name,
                    "CONCAT(" + (type.equals("bit") ? "CAST(" + column + " AS UNSIGNED)" : column + " + 0") + ")",
                    TableRows::number);
        }
        if (type.matches("float|double")) {
            return new Printed(
                    name,
                    "CONCAT(CAST(" + column + " AS DOUBLE))",
                    value -> Double.toString(Double.parseDouble(value) + 0.0));
        }
        if (type.matches("date|datetime|timestamp")) {
            return new Printed(name, "CONCAT(" + column + ")", TableRows::moment);
        }
        if (type.matches(".*(char|text)|enum|set|json|time|uuid|inet.")) {
            return new Printed(name, "CONVERT(" + column + " USING utf8mb4)", TableRows::text);
        }
        return new Printed(name, "HEX(CAST(" + column + " AS BINARY))", value -> "0x" + value);
    }
}
