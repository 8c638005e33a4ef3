package io.hivesync.hive.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Fits rows of any shape to a log's columns. Both write paths store these rows. */
final class LogValues {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A source's column, and the name of the one that takes it. */
    private record Move(Column from, String to) {}

    private final LogTable log;
    private final Predicate<String> holdsTime;
    private final IdentityHashMap<TableDefinition, List<Move>> moves = new IdentityHashMap<>();
    private final List<TableColumn> columns;
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<OwnColumn, Integer> ownPlaces = new EnumMap<>(OwnColumn.class);
    private long time = -1;
    private final Map<Integer, String> ofTime = new HashMap<>();

    /** @param holdsTime whether the table's files give back a date or a time */
    LogValues(LogTable log, List<LogRow> rows, Predicate<String> holdsTime) throws StoreException {
        this.log = log;
        this.holdsTime = holdsTime;
        rows.forEach(row -> moves.computeIfAbsent(row.shape(), this::movesOf));
        Set<OwnColumn> own = log.existing() ? OwnColumn.OF_ANY_LOG : EnumSet.allOf(OwnColumn.class);
        Set<String> given = new HashSet<>();
        own.forEach(column -> given.add(column.hiveName()));
        log.clock().forEach(column -> given.add(column.hiveName()));
        moves.values().forEach(shape -> shape.forEach(move -> given.add(move.to())));
        // A user's other columns are left to their defaults.
        columns = log.table().columns().stream()
                .filter(column -> !log.existing() || column.partitions() || given.contains(column.name()))
                .toList();
        columns.forEach(column -> places.put(column.name(), places.size()));
        for (OwnColumn column : own) {
            ownPlaces.put(column, placeOf(log.table().column(column.hiveName()).name()));
        }
    }

    private List<Move> movesOf(TableDefinition shape) {
        List<HiveColumn> given = shape.columns().isEmpty() ? List.of() : log.columnsOf(shape);
        return given.stream()
                .map(column -> new Move(
                        column.column(), log.placeOf(column).orElseThrow().name()))
                .toList();
    }

    /** Returns the columns that are written, in the table's order. */
    List<TableColumn> columns() {
        return columns;
    }

    int placeOf(String column) {
        return requireNonNull(places.get(column));
    }

    /** Returns a cell for each of {@link #columns}. */
    FittedRow of(LogRow row) throws StoreException {
        FittedRow cells = new FittedRow(columns, log.owner().zone(), holdsTime);
        Iterator<@Nullable Object> source = row.row().values().iterator();
        for (Move move : requireNonNull(moves.get(row.shape()))) {
            int place = placeOf(move.to());
            cells.setFromSource(place, move.from().type(), source.next());
            // A column that HiveSync made is known to hold the value, but a user's column must be checked.
            if (log.existing()) {
                Value value = HiveType.valueOf(move.from(), cells.get(place));
                cells.set(place, log.table().fit(columns.get(place), value).cell());
            }
        }
        for (Map.Entry<OwnColumn, Integer> own : ownPlaces.entrySet()) {
            cells.set(own.getValue(), ownCell(own.getKey(), columns.get(own.getValue()), row, cells));
        }
        if (row.entry().time() != time) {
            time = row.entry().time();
            ZonedDateTime hour = log.hourOf(row);
            for (CommitTimeColumn clock : log.clock()) {
                ofTime.put(placeOf(clock.hiveName()), clock.valueIn(log.table(), hour));
            }
        }
        ofTime.forEach(cells::set);
        return cells;
    }

    private @Nullable Object ownCell(OwnColumn own, TableColumn column, LogRow row, FittedRow cells)
            throws StoreException {
        Object cell =
                switch (own) {
                    case OP -> row.entry().kind().label();
                    case SEQ -> row.sequence().toString();
                    case TIME -> SECONDS.format(Instant.ofEpochMilli(row.entry().time()));
                    case OLD -> row.entry().old();
                    case SOURCE -> row.generation().origin();
                    case KEY -> row.key();
                    case RESCUED ->
                        cells.rescued().isEmpty()
                                ? ""
                                : column.type().isPlain() ? cells.rescuedText() : cells.rescued();
                    case OLD_KEY -> row.entry().oldKey();
                    case LIFE -> row.generation().created().toString();
                    case VERSION -> row.shape().version();
                };
        if ("".equals(cell)) {
            return log.existing() && log.table().files().danger(Value.NULL).isPresent() ? "" : null;
        }
        if (!log.existing() || !(cell instanceof String text)) {
            return cell;
        }
        // JSON has commas, which a text file may take for the end of the value.
        boolean encoded = (own == OwnColumn.OLD || own == OwnColumn.RESCUED)
                && log.table().files().danger(Value.of(text)).isPresent();
        Value value = Value.of(encoded ? URLEncoder.encode(text, UTF_8) : text);
        return log.table().fit(column, value).cell();
    }
}
