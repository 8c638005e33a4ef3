package io.hivesync.hive.log;

import static java.util.stream.Collectors.joining;

import io.hivesync.columns.LogHistory;
import io.hivesync.columns.LoggedColumns;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.layout.Erasure;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.leftover.PastMasks;
import io.hivesync.model.Names;
import io.hivesync.model.Sequence;
import io.hivesync.model.rules.NewMask;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the values of source columns in a log that HiveSync made. */
public final class LogColumns {
    private static final String TYPE_SUFFIX =
            "(__(boolean|(tiny|small|big)?int|float|double|decimal_\\d+_\\d+|string|binary|date|timestamp))?";
    private static final String JSON_VALUE = "(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|[^,}]*+)";

    private final LogTable log;
    private final LogHistory history;
    private final Set<String> fed;

    private LogColumns(LogTable log, LogHistory history, Set<String> fed) {
        this.log = log;
        this.history = history;
        this.fed = fed;
    }

    /**
     * Refuses a log of another flow, and returns nothing for a table that is no log.
     *
     * @param fed the source tables that still write to it
     */
    public static Optional<LogColumns> of(UserTable table, String flow, Set<String> fed) throws StoreException {
        Optional<LogOwnership> owner = LogOwnership.of(table, flow);
        return owner.isEmpty()
                ? Optional.empty()
                : Optional.of(new LogColumns(
                        new LogTable(table, false, owner.get(), CommitTimeColumn.ALL),
                        LogHistory.of(table.name(), table.properties()),
                        fed));
    }

    /** Returns whether the newest shape that the log has of a source table still has the column. */
    public boolean stillGets(String origin, String column) {
        return columnsOf(origin).stillGets(column);
    }

    private LoggedColumns columnsOf(String origin) {
        return LoggedColumns.of(history, origin, fed.contains(origin));
    }

    /** Returns where a source table's rows have these columns, under any of their names. What the view still reads is left out. */
    public Erasure find(String origin, Collection<String> columns) {
        LoggedColumns logged = columnsOf(origin);
        Set<TableColumn> viewed = logged.shapes().stream()
                .flatMap(shape -> log.columnsOf(shape).stream())
                .filter(column -> logged.lasts(column.column()))
                .flatMap(column -> log.placeOf(column).stream())
                .collect(Collectors.toSet());
        Set<String> names = logged.namesOf(columns);
        Set<TableColumn> found = names.stream()
                .flatMap(this::placesOf)
                .filter(place -> !viewed.contains(place))
                .collect(Collectors.toSet());
        Map<String, String> rewritten = new TreeMap<>();
        if (!found.isEmpty()) {
            rewritten.put(OwnColumn.OLD.hiveName(), oldWithout(names));
        }
        if (!found.isEmpty() && logged.wereInKey(names)) {
            Stream.of(OwnColumn.KEY, OwnColumn.OLD_KEY)
                    .forEach(key -> rewritten.put(key.hiveName(), onlyWhereViewed(key, logged)));
        }
        return new Erasure(found, found.stream().map(TableColumn::name).collect(Collectors.toSet()), rewritten);
    }

    /** Returns where a source table's rows have a column that has a new mask. */
    public PastMasks.Place placeOf(String origin, NewMask mask) {
        LoggedColumns logged = columnsOf(origin);
        Set<String> names = logged.allNamesOf(mask.column());
        Stream<TableColumn> home = logged.stillGets(mask.column())
                ? log.columnsOf(logged.present()).stream()
                        .filter(column -> Names.areOfOneColumn(column.column().name(), mask.column()))
                        .flatMap(column -> log.placeOf(column).stream())
                : Stream.empty();
        return placeAmong(Stream.concat(home, names.stream().flatMap(this::placesOf)), mask, mask.logsSince(), names);
    }

    public static PastMasks.Place placeAmong(
            Stream<TableColumn> columns, NewMask mask, Sequence since, Set<String> inOld) {
        return PastMasks.Place.among(
                columns, TableColumn::name, column -> column.type().name().equals("string"), mask, since, inOld);
    }

    private Stream<TableColumn> placesOf(String name) {
        Pattern spellings = Pattern.compile(Erasure.spellingsOf(name)
                        .map(column -> Pattern.quote(
                                LogTable.nameOf(column, log.owner().mode())))
                        .collect(joining("|", "(", ")"))
                + TYPE_SUFFIX);
        return log.table().columns().stream()
                .filter(own ->
                        !own.partitions() && spellings.matcher(own.name()).matches());
    }

    // A comma after the opening brace makes the first member look like the others. The JSON has no white space and no
    // nesting.
    private static String oldWithout(Set<String> names) {
        String member =
                names.stream().map(name -> Pattern.quote(Json.print(name))).collect(joining("|", ",(?iu:", "):"))
                        + JSON_VALUE;
        return replace(replace(replace(OwnColumn.OLD.quoted(), "^[{]", "{,"), member, ""), "^[{],", "{");
    }

    private static String replace(String text, String pattern, String replacement) {
        return "regexp_replace(" + text + ", " + HiveQl.literal(pattern) + ", " + HiveQl.literal(replacement) + ")";
    }

    // The view reads only the newest generation, whose key has no excluded column.
    private static String onlyWhereViewed(OwnColumn key, LoggedColumns logged) {
        return logged.keysFrom()
                .map(created -> "IF(" + OwnColumn.LIFE.quoted() + " >= " + HiveQl.literal(created.toString()) + ", "
                        + key.quoted() + ", '')")
                .orElse("''");
    }
}
