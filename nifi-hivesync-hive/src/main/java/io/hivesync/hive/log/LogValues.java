package io.hivesync.hive.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.Value;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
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
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values that rows of any shape give a log's columns. Both write paths store these. */
final class LogValues {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A source's column, and the name of the one that takes it. */
    private record Move(HiveColumn from, String to) {}

    private final LogTable log;
    private final Predicate<String> holdsTime;
    private final IdentityHashMap<TableDefinition, List<Move>> moves = new IdentityHashMap<>();
    private final List<TableColumn> columns;
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<OwnColumn, Integer> ownPlaces = new EnumMap<>(OwnColumn.class);
    private long time = -1;
    private final Map<Integer, Value> ofTime = new HashMap<>();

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
        return shape.columns().isEmpty()
                ? List.of()
                : log.columnsOf(shape).stream()
                        .map(column -> new Move(
                                column, log.placeOf(column).orElseThrow().name()))
                        .toList();
    }

    /** In the table's order. */
    List<TableColumn> columns() {
        return columns;
    }

    int placeOf(String column) {
        return requireNonNull(places.get(column));
    }

    /** One for each of {@link #columns}. Rescued values are text of the form {@code name:value,...}. */
    Value[] of(LogRow row) throws StoreException {
        Value[] values = new Value[columns.size()];
        Arrays.fill(values, Value.NULL);
        StringJoiner rescued = new StringJoiner(",");
        Iterator<@Nullable Object> source = row.row().values().iterator();
        for (Move move : requireNonNull(moves.get(row.shape()))) {
            int place = placeOf(move.to());
            Value value = move.from().valueOf(source.next(), log.marks().zone());
            if (move.from().isTime()
                    && !value.isNull()
                    && columns.get(place).type().kind() != Value.Kind.TEXT
                    && !holdsTime.test(value.text())) {
                rescued.add(move.to() + ":" + value.text());
                value = Value.NULL;
            }
            values[place] = fit(place, value);
        }
        for (Map.Entry<OwnColumn, Integer> own : ownPlaces.entrySet()) {
            values[own.getValue()] = ownValue(own.getKey(), own.getValue(), row, rescued);
        }
        if (row.entry().time() != time) {
            time = row.entry().time();
            for (CommitTimeColumn clock : log.clock()) {
                ofTime.put(placeOf(clock.hiveName()), clock.valueIn(log.table(), Instant.ofEpochMilli(time)));
            }
        }
        ofTime.forEach((place, value) -> values[place] = value);
        return values;
    }

    private Value ownValue(OwnColumn column, int place, LogRow row, StringJoiner rescued) throws StoreException {
        String text =
                switch (column) {
                    case OP -> row.entry().kind().label();
                    case SEQ -> row.sequence().toString();
                    case TIME -> SECONDS.format(Instant.ofEpochMilli(row.entry().time()));
                    case OLD -> row.entry().old();
                    case SOURCE -> row.life().origin();
                    case KEY -> row.key();
                    case RESCUED -> rescued.toString();
                    case OLD_KEY -> row.entry().oldKey();
                    case LIFE -> row.life().created().toString();
                    case VERSION -> Integer.toString(row.shape().version());
                };
        Value value = new Value(Value.Kind.TEXT, text);
        if (text.isEmpty()) {
            return log.existing() && log.table().files().danger(Value.NULL).isPresent() ? value : Value.NULL;
        }
        if (column == OwnColumn.RESCUED && columns.get(place).type().kind() != Value.Kind.TEXT) {
            return value;
        }
        // JSON has commas, which a text file may take for the end of the value.
        boolean encoded = (column == OwnColumn.OLD || column == OwnColumn.RESCUED)
                && log.existing()
                && log.table().files().danger(value).isPresent();
        return fit(place, encoded ? new Value(Value.Kind.TEXT, URLEncoder.encode(text, UTF_8)) : value);
    }

    // A column that HiveSync made is known to hold it.
    private Value fit(int place, Value value) throws StoreException {
        if (log.existing()) {
            return log.table().fit(columns.get(place), value);
        }
        return value.isNull() ? value : new Value(columns.get(place).type().kind(), value.text());
    }
}
