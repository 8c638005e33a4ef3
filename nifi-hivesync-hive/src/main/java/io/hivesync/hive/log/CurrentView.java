package io.hivesync.hive.log;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.hivesync.columns.LogHistory;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.Value;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import io.hivesync.model.Operation;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the query that gives the source's present rows from a log, under the names and types that a mirror has.
 *
 * @param only null for the view. Otherwise it gives the rows of this generation, with their identities.
 */
record CurrentView(
        LogTable log, LogHistory history, @Nullable TableId only) {
    static final String SUFFIX = "_current";

    private static final String PLACE = HiveQl.identifier(Names.OWN_PREFIX + "place");
    // The subqueries give the log the alias l.
    private static final String SOURCE = OwnColumn.SOURCE.of("l");
    private static final String KEY = OwnColumn.KEY.of("l");
    private static final String SEQ = OwnColumn.SEQ.of("l");
    private static final int SEQUENCE_LENGTH = Sequence.NONE.toString().length();

    /** The expressions that give a column's value, and its rescued text, in the rows of one shape. */
    private record Cell(String value, String rescued) {
        static final Cell NULL = new Cell("NULL", "NULL");
    }

    String query() throws StoreException {
        StringJoiner selected = new StringJoiner(", ");
        List<String> rescued = new ArrayList<>(List.of("CAST(NULL AS STRING)"));
        boolean rescuedAsStored =
                history.groups().stream().allMatch(group -> group.shapes().size() == 1);
        for (HiveColumn column : columns()) {
            Map<Cell, List<String>> cells = cellsOf(column.name());
            String type = column.type().name();
            selected.add(
                    choice(cells, cell -> HiveQl.cast(cell.value(), type)) + " " + HiveQl.identifier(column.name()));
            if (column.type().isTime()) {
                rescued.add(FittedRow.rescuedEntry(
                        column.name(), choice(cells, cell -> "CAST(" + cell.rescued() + " AS STRING)")));
                rescuedAsStored &= log.placeOf(column)
                        .filter(own -> own.name().equals(column.name()))
                        .isPresent();
            }
        }
        selected.add((rescuedAsStored ? OwnColumn.RESCUED.of("a") : FittedRow.rescuedMapOf(rescued)) + " "
                + OwnColumn.RESCUED.quoted());
        Stream.of(OwnColumn.SEQ, OwnColumn.TIME, OwnColumn.SOURCE).forEach(own -> selected.add(own.of("a")));
        if (only != null) {
            selected.add(OwnColumn.KEY.of("a"));
        }
        return "SELECT " + selected + " FROM " + added() + " a LEFT JOIN " + removed() + " r ON r.origin = "
                + OwnColumn.SOURCE.of("a")
                + " AND r.row_key = " + OwnColumn.KEY.of("a")
                + " WHERE IF(" + isKeyed("a") + ", a." + PLACE + " = 1 AND " + OwnColumn.SEQ.of("a")
                + " > COALESCE(r.newest, ''), a." + PLACE + " > COALESCE(r.times, 0))";
    }

    // The identity of a row without a key is a digest, which has no colon.
    private static String isKeyed(String row) {
        return "instr(" + OwnColumn.KEY.of(row) + ", ':') > 0";
    }

    private String added() {
        return "(SELECT l.*, ROW_NUMBER() OVER (PARTITION BY " + SOURCE + ", " + KEY + " ORDER BY " + SEQ + " DESC) "
                + PLACE + uncleared() + isAnyOf(kind -> kind.operation() != Operation.DELETE) + ")";
    }

    private String removed() {
        String key = "COALESCE(" + OwnColumn.OLD_KEY.of("l") + ", " + KEY + ")";
        return "(SELECT " + SOURCE + " origin, " + key + " row_key, MAX(" + SEQ + ") newest, COUNT(*) times"
                + uncleared() + "(" + isAnyOf(kind -> kind == LogEntry.Kind.DELETE) + " OR " + OwnColumn.OLD_KEY.of("l")
                + " IS NOT NULL) GROUP BY " + SOURCE + ", " + key + ")";
    }

    /**
     * Returns a FROM clause and a WHERE clause that ends in AND. They select the rows since their source table was last cleared, or
     * else those of its first generation.
     */
    private String uncleared() {
        String generation = OwnColumn.LIFE.of("l");
        String start = "COALESCE(MAX(IF(" + isAnyOf(LogEntry.Kind::clears) + ", concat(" + generation + ", " + SEQ
                + "), NULL)), MIN(" + generation + "))";
        // Hive's strict mode refuses a query with no condition on a partition column.
        String anyDay = "l." + CommitTimeColumn.DT.hiveName() + " <> ''"
                + (only == null
                        ? ""
                        : " AND " + SOURCE + " = " + HiveQl.literal(only.origin()) + " AND " + generation + " = "
                                + HiveQl.literal(only.created().toString()));
        return " FROM " + log.name().quoted() + " l JOIN (SELECT " + SOURCE + " origin, " + start + " since FROM "
                + log.name().quoted() + " l WHERE " + anyDay + " GROUP BY " + SOURCE + ") f ON f.origin = " + SOURCE
                + " AND substr(f.since, 1, " + SEQUENCE_LENGTH + ") = " + generation + " WHERE " + anyDay
                + " AND concat(" + generation
                + ", " + SEQ + ") >= f.since AND ";
    }

    private static String isAnyOf(Predicate<LogEntry.Kind> kinds) {
        return Stream.of(LogEntry.Kind.values())
                .filter(kinds)
                .map(kind -> HiveQl.literal(kind.label()))
                .collect(joining(", ", OwnColumn.OP.of("l") + " IN (", ")"));
    }

    /** Returns the columns of every source table's present shape. If shards disagree on a type, the column gets the wider one, or else text. */
    private Collection<HiveColumn> columns() {
        Map<String, HiveColumn> byName = new LinkedHashMap<>();
        for (LogHistory.ShapeGroup group : history.groups()) {
            for (HiveColumn column : log.columnsOf(group.present())) {
                byName.merge(column.name(), column, CurrentView::wider);
            }
        }
        return byName.values();
    }

    private static HiveColumn wider(HiveColumn one, HiveColumn other) {
        if (one.type().holdsAllOf(other.type())) {
            return one;
        }
        return other.type().holdsAllOf(one.type())
                ? other
                : new HiveColumn(one.name(), HiveType.of("string"), one.column());
    }

    /** Returns each way in which rows give the column, with the conditions that select those rows. The newest way is first. */
    private Map<Cell, List<String>> cellsOf(String name) throws StoreException {
        Map<Cell, List<String>> cells = new LinkedHashMap<>();
        List<LogHistory.ShapeGroup> groups = history.groups();
        for (LogHistory.ShapeGroup group : groups) {
            String among = " IN (" + HiveQl.list(group.lives().keySet(), HiveQl::literal) + ")";
            String origins = groups.size() == 1 ? "" : " AND " + OwnColumn.SOURCE.of("a") + among;
            HiveColumn present = log.columnsOf(group.present()).stream()
                    .filter(column -> column.name().equals(name))
                    .findFirst()
                    .orElse(null);
            Map<Cell, StringJoiner> versions = new LinkedHashMap<>();
            for (TableDefinition shape : Lists.reverse(group.shapes())) {
                versions.computeIfAbsent(
                                present == null ? Cell.NULL : cellOf(present, shape),
                                any -> new StringJoiner(", ", " IN (", ")"))
                        .add(Integer.toString(shape.version()));
            }
            versions.forEach((cell, some) -> cells.computeIfAbsent(cell, any -> new ArrayList<>())
                    .add(OwnColumn.VERSION.of("a") + some + origins));
        }
        return cells;
    }

    private Cell cellOf(HiveColumn present, TableDefinition shape) throws StoreException {
        for (HiveColumn then : log.columnsOf(shape)) {
            if (then.column().id() == present.column().id()) {
                TableColumn stored = log.placeOf(then)
                        .orElseThrow(() -> StoreException.permanent("The column " + then.name() + " of " + log.name()
                                + " was changed by hand. Undo that."));
                return new Cell(
                        "a." + stored.quoted(), OwnColumn.RESCUED.of("a") + "[" + HiveQl.literal(stored.name()) + "]");
            }
        }
        Value initial =
                present.valueOf(present.column().initialValue(), log.owner().zone());
        if (present.type().isTime() && !initial.isNull() && !HiveTimes.fits(initial.text())) {
            return new Cell("NULL", HiveQl.literal(initial.text()));
        }
        return initial.isNull()
                ? Cell.NULL
                : new Cell(new Value(present.type().kind(), initial.text()).expression(), "NULL");
    }

    private static String choice(Map<Cell, List<String>> cells, Function<Cell, String> expression) {
        String usual = expression.apply(cells.keySet().iterator().next());
        StringBuilder others = new StringBuilder();
        cells.forEach((cell, conditions) -> {
            if (!expression.apply(cell).equals(usual)) {
                others.append(" WHEN " + String.join(" OR ", conditions) + " THEN " + expression.apply(cell));
            }
        });
        return others.isEmpty() ? usual : "CASE" + others + " ELSE " + usual + " END";
    }
}
