package io.hivesync.sandbox.flow;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A flow's rows of the view of all tables, laid out for a terminal. */
public final class TablesView {
    private static final List<String> HEADINGS =
            List.of("TABLE", "STATE", "LAG", "INSERTED", "UPDATED", "DELETED", "COPIED", "REPAIRED", "RESCUED");
    private static final int TEXT_COLUMNS = 2;
    private static final List<String> STATES_BY_URGENCY = List.of("failed", "stale", "copying", "streaming");
    private static final String QUERY =
            "SELECT source_database, source_table, state, rows_copied, rows_estimated, age_seconds,"
                    + " reason, total_inserted, total_updated, total_deleted, total_copied, total_repaired, total_rescued"
                    + " FROM %s WHERE flow = %s";
    private static final int FIRST_TOTAL = 8;

    private record Table(String state, List<String> cells, String reason) {}

    private final List<Table> tables;

    private TablesView(List<Table> tables) {
        this.tables = tables;
    }

    /** Reads the flow's rows. There are none until the sink has made the view. */
    public static TablesView of(HiveServer server, String housekeeping, String flow) throws IOException {
        try (Connection connection = server.connect()) {
            String query = QUERY.formatted(new HiveName(housekeeping, "tables").quoted(), HiveQl.literal(flow));
            List<Table> tables = new ArrayList<>();
            try (ResultSet views = connection.getMetaData().getTables(null, housekeeping, "tables", null)) {
                if (!views.next()) {
                    return new TablesView(tables);
                }
            }
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    tables.add(table(rows));
                }
            }
            tables.sort(Comparator.<Table>comparingInt(table -> STATES_BY_URGENCY.indexOf(table.state()))
                    .thenComparing(table -> table.reason().isEmpty())
                    .thenComparing(table -> table.cells().get(0)));
            return new TablesView(tables);
        } catch (SQLException e) {
            throw new StackException("Cannot read " + housekeeping + ".tables: " + e.getMessage(), e);
        }
    }

    public static TablesView of(Stack stack, Group flow) throws IOException {
        return of(
                stack.hive(),
                MirrorView.coordinatorSetting(flow, "Housekeeping Database"),
                MirrorView.coordinatorSetting(flow, "Flow Name"));
    }

    private static Table table(ResultSet row) throws SQLException {
        String state = row.getString("state");
        String age = row.getString("age_seconds");
        List<String> cells = new ArrayList<>(List.of(
                row.getString("source_table") == null
                        ? "(all tables)"
                        : row.getString("source_database") + "." + row.getString("source_table"),
                state.equals("copying")
                        ? "copying " + row.getString("rows_copied") + " of about " + row.getString("rows_estimated")
                        : state,
                age == null ? "-" : age + " s"));
        for (int column = FIRST_TOTAL; cells.size() < HEADINGS.size(); column++) {
            cells.add(Objects.toString(row.getString(column), "-"));
        }
        return new Table(state, cells, Objects.toString(row.getString("reason"), ""));
    }

    /** A heading and a line for each of the first tables, with those that need a look on top. */
    public List<String> lines(int mostTables) {
        if (tables.isEmpty()) {
            return List.of("Hive has no table of this flow yet.");
        }
        List<Table> shown = new ArrayList<>(List.of(new Table("", HEADINGS, "")));
        tables.stream().limit(mostTables).forEach(shown::add);
        String format = IntStream.range(0, HEADINGS.size())
                .mapToObj(column -> (column < TEXT_COLUMNS ? "%-" : "%") + width(shown, column) + "s")
                .collect(joining("  "));
        List<String> lines = new ArrayList<>();
        for (Table table : shown) {
            lines.add(format.formatted(table.cells().toArray()));
            if (!table.reason().isEmpty()) {
                lines.add("  " + table.reason());
            }
        }
        if (tables.size() > mostTables) {
            lines.add("And " + (tables.size() - mostTables) + " more. --all shows them.");
        }
        return lines;
    }

    private static int width(List<Table> tables, int column) {
        return tables.stream()
                .mapToInt(table -> table.cells().get(column).length())
                .max()
                .orElseThrow();
    }
}
