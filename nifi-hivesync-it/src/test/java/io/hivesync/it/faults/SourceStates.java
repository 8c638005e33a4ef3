package io.hivesync.it.faults;

import com.google.common.collect.Maps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a workload's tables held at each commit, as the number of rows and a sum over them. */
final class SourceStates {
    /** A table is known by its first name. */
    static final List<String> TABLES = List.of("ledger", "bag", "tree", "recopied", "pile", "shaped");

    private final List<Map<String, String>> commits = Collections.synchronizedList(new ArrayList<>());

    /** Returns the query for a table's state, which is the same in both dialects. */
    static String queryOf(String table, String from) {
        return "SELECT '" + table + "', COUNT(id), COALESCE(SUM((id % 1000 + 1) * (v + 1) + id), 0) FROM " + from;
    }

    /** Returns what {@link #queryOf} gives for these rows of id and v. */
    static String stateOf(ResultSet rows) throws SQLException {
        long count = 0;
        long sum = 0;
        for (; rows.next(); count++) {
            sum += (rows.getLong(1) % 1000 + 1) * (rows.getLong(2) + 1) + rows.getLong(1);
        }
        return count + " " + sum;
    }

    static Map<String, String> read(Statement statement, String query) throws SQLException {
        Map<String, String> states = new TreeMap<>();
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                states.put(rows.getString(1), rows.getLong(2) + " " + rows.getLong(3));
            }
        }
        return states;
    }

    /** Only the workload writes, so what it reads between two transactions is the state at the last commit. */
    void record(Statement source) throws SQLException {
        List<String> queries = new ArrayList<>();
        try (ResultSet tables = source.executeQuery("SHOW TABLES")) {
            while (tables.next()) {
                queries.add(queryOf(firstNameOf(tables.getString(1)), tables.getString(1)));
            }
        }
        commits.add(read(source, String.join(" UNION ALL ", queries)));
    }

    static String firstNameOf(String table) {
        return table.equals("renamed") ? "shaped" : table;
    }

    /** Returns the states of these tables at each commit. */
    List<Map<String, String>> of(Collection<String> tables) {
        return List.copyOf(commits).stream()
                .map(all -> Map.copyOf(Maps.filterKeys(all, tables::contains)))
                .toList();
    }
}
