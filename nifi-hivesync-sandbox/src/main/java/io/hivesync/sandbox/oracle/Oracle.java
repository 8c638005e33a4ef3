package io.hivesync.sandbox.oracle;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.hive.Site;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Compares source tables with their mirrors: names, types and every value. A mirror's columns stay in their places, so their order may differ. */
public final class Oracle {
    private final OracleSource source;
    private final OracleReader hive;
    private final List<String> differences = new ArrayList<>();
    private int tables;
    private long rows;

    private Oracle(Connection mysql, Connection hive, Site site) throws SQLException {
        this(new OracleSource(mysql, site, TableFormat.HIVE), new OracleHive(hive));
    }

    private Oracle(OracleSource source, OracleReader hive) {
        this.source = source;
        this.hive = hive;
    }

    /** Compares the given source databases, or every user database if none is given. */
    public static Verdict compare(Stack stack, String... databases) throws IOException, SQLException {
        if (stack.target() == TableFormat.HIVE) {
            return compare(stack.mysql(), stack.hive(), databases);
        }
        try (Connection mysql = stack.mysql().connect();
                Connection trino = stack.trino().connect(stack.target())) {
            // Iceberg keeps its columns' names in its own files, whatever the metastore can hold.
            Site site = stack.target() == TableFormat.ICEBERG
                    ? Site.PLAIN
                    : stack.hive().site();
            return new Oracle(
                            new OracleSource(mysql, site, stack.target()),
                            new OracleTrino(trino, stack.target(), stack.hive()))
                    .compareAll(databases);
        }
    }

    public static Verdict compare(MySqlServer source, HiveServer server, String... databases)
            throws IOException, SQLException {
        try (Connection mysql = source.connect();
                Connection hive = server.connect()) {
            return new Oracle(mysql, hive, server.site()).compareAll(databases);
        }
    }

    private Verdict compareAll(String... databases) throws SQLException {
        for (String database : databases.length == 0 ? source.userDatabases() : List.of(databases)) {
            compareDatabase(database);
        }
        return new Verdict(tables, rows, List.copyOf(differences));
    }

    /**
     * Compares the tables of the given databases with the Hive tables of the same name that a user has made. A table
     * that has no such namesake is left out, but each database must have one that does.
     */
    public static Verdict compareNamesakes(Stack stack, String... databases) throws IOException, SQLException {
        try (Connection mysql = stack.mysql().connect();
                Connection hive = stack.hive().connectAsAdministrator()) {
            Oracle oracle = new Oracle(mysql, hive, stack.hive().site());
            for (String database : databases) {
                oracle.compareNamesakes(database);
            }
            return new Verdict(oracle.tables, oracle.rows, List.copyOf(oracle.differences));
        }
    }

    /** Whether gh-ost or pt-online-schema-change would give this name to a helper of the other table, which has no mirror. */
    public static boolean isHelperOf(String name, String other) {
        return name.matches("_+" + Pattern.quote(other) + "_(gho|ghc|(\\d{14}_)?del|new|old)");
    }

    private void compareNamesakes(String database) throws SQLException {
        List<String> names = hive.tables(database);
        List<ComparedTable> paired = source.tables(database).stream()
                .filter(table -> names.contains(ExpectedNames.table(table.name())))
                .toList();
        if (paired.isEmpty()) {
            differences.add(database + ": Hive has none of its tables");
        }
        for (ComparedTable table : paired) {
            tables++;
            OracleHive.Mirror namesake = new OracleHive.Mirror(
                    ExpectedNames.table(database), ExpectedNames.table(table.name()), table.name(), false);
            compareTable(table, namesake).forEach(line -> differences.add(table + ": " + line));
        }
    }

    private void compareDatabase(String database) throws SQLException {
        List<OracleHive.Mirror> unmatched = new ArrayList<>(hive.mirrors(database));
        for (ComparedTable table : source.tables(database)) {
            tables++;
            String name = ExpectedNames.table(table.name());
            Optional<OracleHive.Mirror> mirror = unmatched.stream()
                    .filter(candidate -> candidate.sourceTable().equals(table.name())
                            && candidate.name().matches(name + "(_[0-9a-f]{8})?"))
                    .findFirst();
            if (mirror.isPresent()) {
                unmatched.remove(mirror.get());
                compareTable(table, mirror.get()).forEach(line -> differences.add(table + ": " + line));
            } else {
                differences.add(table + ": Hive has no table " + ExpectedNames.table(database) + "." + name
                        + " whose properties name this source");
            }
        }
        for (OracleHive.Mirror mirror : unmatched) {
            differences.add(database + "." + mirror.sourceTable() + ": Hive has the stray mirror " + mirror);
        }
    }

    private List<String> compareTable(ComparedTable table, OracleHive.Mirror mirror) throws SQLException {
        List<String> wrongColumns = compareColumns(table, mirror, hive.columns(mirror));
        if (!wrongColumns.isEmpty()) {
            return wrongColumns;
        }
        RowTally tally = new RowTally(table);
        source.readRows(table, tally::inSource);
        hive.readRows(mirror, table, tally::inHive);
        rows += tally.sourceRows();
        return tally.differences();
    }

    private List<String> compareColumns(ComparedTable table, OracleHive.Mirror mirror, Map<String, String> actual) {
        Map<String, String> expected = new LinkedHashMap<>();
        table.columns().forEach(column -> expected.put(column.hiveName(), hive.nameOf(column.type())));
        List<String> expectedNames = List.copyOf(expected.keySet());
        List<String> actualNames = actual.keySet().stream()
                .filter(name -> expected.containsKey(name) || !name.startsWith(ExpectedNames.OWN_PREFIX))
                .toList();
        if (!Set.copyOf(actualNames).equals(expected.keySet())) {
            return List.of("the columns are " + actualNames + " in Hive, and should be " + expectedNames);
        }
        if (mirror.rescues()) {
            expected.put(ExpectedNames.RESCUED, hive.nameOf(ExpectedType.RESCUED));
        }
        List<String> lines = new ArrayList<>();
        expected.forEach((name, type) -> {
            if (!type.equals(actual.get(name))) {
                lines.add("column " + name + " is " + actual.getOrDefault(name, "missing") + " in Hive, and should be "
                        + type);
            }
        });
        return lines;
    }
}
