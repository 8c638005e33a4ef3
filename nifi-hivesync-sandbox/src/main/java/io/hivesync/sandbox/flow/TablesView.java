package io.hivesync.sandbox.flow;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    private record Table(String state, List<String> cells, String reason) {}

    private final List<Table> tables;

    private TablesView(List<Table> tables) {
        this.tables = tables.stream()
                .sorted(Comparator.<Table>comparingInt(table -> STATES_BY_URGENCY.indexOf(table.state()))
                        .thenComparing(table -> table.reason().isEmpty())
                        .thenComparing(table -> table.cells().get(0)))
                .toList();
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
                    Map<String, String> values = new HashMap<>();
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        values.put(rows.getMetaData().getColumnLabel(column), rows.getString(column));
                    }
                    tables.add(table(values));
                }
            }
            return new TablesView(tables);
        } catch (SQLException e) {
            throw new StackException("Cannot read " + housekeeping + ".tables: " + e.getMessage(), e);
        }
    }

    public static TablesView of(Stack stack, Group flow) throws IOException {
        if (MirrorFlow.formatOf(flow) != TableFormat.HIVE) {
            try (LakeLedgerView ledger = new LakeLedgerView(stack, flow)) {
                return new TablesView(ledger.tables().stream()
                        .map(TablesView::withAge)
                        .map(TablesView::table)
                        .toList());
            } catch (StoreException e) {
                throw new StackException(String.valueOf(e.getMessage()), e);
            }
        }
        return of(
                stack.hive(),
                MirrorView.coordinatorSetting(flow, "Housekeeping Database"),
                MirrorView.coordinatorSetting(flow, "Flow Name"));
    }

    private static Map<String, String> withAge(Map<String, String> row) {
        Map<String, String> values = new HashMap<>(row);
        String time = row.get("current_as_of_utc");
        if (time != null) {
            Instant current = LocalDateTime.parse(time.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
            values.put(
                    "age_seconds",
                    Long.toString(Duration.between(current, Instant.now()).toSeconds()));
        }
        return values;
    }

    private static Table table(Map<String, String> row) {
        String state = String.valueOf(row.get("state"));
        String age = row.get("age_seconds");
        List<String> cells = new ArrayList<>(List.of(
                row.get("source_table") == null
                        ? "(all tables)"
                        : row.get("source_database") + "." + row.get("source_table"),
                state.equals("copying")
                        ? "copying " + row.get("rows_copied") + " of about " + row.get("rows_estimated")
                        : state,
                age == null ? "-" : age + " s"));
        for (String heading : HEADINGS.subList(cells.size(), HEADINGS.size())) {
            cells.add(Objects.toString(row.get("total_" + heading.toLowerCase(Locale.ROOT)), "-"));
        }
        return new Table(state, cells, Objects.toString(row.get("reason"), ""));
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
