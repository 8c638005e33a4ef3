package io.hivesync.hive.log;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;

/** Packs rows of a log into literals, and builds the statements that write them. There, {@code s} is the source and {@code t} is the log. */
final class PackedChanges {
    private final LogTable log;
    private final LogValues values;
    private final List<TableColumn> columns;

    private final PackedRows packed;
    private final Map<Integer, Set<String>> partitions = new TreeMap<>();
    private final Bounds changeSequences = new Bounds();
    private final Bounds copySequences = new Bounds();
    private final Bounds copyKeys = new Bounds();

    /** The least and the greatest of some ASCII texts. */
    private static final class Bounds {
        private String least = "";
        private String greatest = "";

        void add(String text) {
            least = least.isEmpty() || text.compareTo(least) < 0 ? text : least;
            greatest = text.compareTo(greatest) > 0 ? text : greatest;
        }

        String hold(OwnColumn column) {
            return column.of("t") + " BETWEEN " + HiveQl.literal(least) + " AND " + HiveQl.literal(greatest);
        }
    }

    PackedChanges(LogTable log, LogValues values, int longestLiteral) {
        this.log = log;
        this.values = values;
        this.columns = values.columns();

        this.packed = new PackedRows(longestLiteral);
        log.clock().stream()
                .map(clock -> values.placeOf(clock.hiveName()))
                .filter(place -> columns.get(place).partitions())
                .forEach(place -> partitions.put(place, new TreeSet<>()));
    }

    void add(LogRow row) throws StoreException {
        FittedRow cells = values.of(row);
        packed.add(cells.pack(new PackedRows.Fields()));
        partitions.forEach((place, texts) -> texts.add(String.valueOf(cells.get(place))));
        if (row.entry().kind() == LogEntry.Kind.COPY) {
            copySequences.add(row.sequence().toString());
            copyKeys.add(row.key());
        } else {
            changeSequences.add(row.sequence().toString());
        }
    }

    Iterable<RowSource> sources() {
        return packed.loads(
                each(place -> columns.get(place).type().unpack(place) + " " + alias(place)),
                log.name().database());
    }

    /** Builds the MERGE. Its WHEN MATCHED clause never applies, but Hive keeps two writers of a table apart only if there is one. */
    String merge(String source) {
        return "MERGE INTO " + log.name().quoted() + " t USING " + source + " s ON " + sameRow() + " AND " + nearby()
                + " WHEN MATCHED AND " + OwnColumn.OP.of("t")
                + " IS NULL THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (" + each(this::stored) + ")";
    }

    String insert(String source) {
        String partitioned = columns.stream()
                .filter(TableColumn::partitions)
                .map(TableColumn::quoted)
                .collect(joining(", "));
        return "INSERT INTO " + log.name().quoted() + (partitioned.isEmpty() ? "" : " PARTITION (" + partitioned + ")")
                + " (" + each(place -> columns.get(place).quoted()) + ") SELECT " + each(this::stored)
                + missing(source);
    }

    /** Returns the FROM and WHERE clauses that select the rows which the log lacks. */
    String missing(String source) {
        return " FROM " + source + " s LEFT JOIN (SELECT "
                + HiveQl.list(OwnColumn.IDENTITY, own -> own.of("t")) + " FROM "
                + log.name().quoted() + " t WHERE " + nearby() + ") t ON " + sameRow() + " WHERE "
                + OwnColumn.SEQ.of("t") + " IS NULL";
    }

    private String sameRow() {
        return OwnColumn.IDENTITY.stream()
                .map(own -> own.of("t") + " = " + alias(values.placeOf(own.hiveName())))
                .collect(joining(" AND "));
    }

    /**
     * Returns a condition that is true of every logged row that could be one of these. It lets Hive skip most others by partition
     * and by statistics.
     */
    private String nearby() {
        StringJoiner all = new StringJoiner(" AND ");
        partitions.forEach((place, texts) -> all.add(texts.stream()
                .map(text -> "CAST(" + HiveQl.literal(text) + " AS "
                        + columns.get(place).type() + ")")
                .collect(joining(", ", "t." + columns.get(place).quoted() + " IN (", ")"))));
        StringJoiner any = new StringJoiner(" OR ", "(", ")");
        if (!changeSequences.least.isEmpty()) {
            any.add(changeSequences.hold(OwnColumn.SEQ));
        }
        if (!copySequences.least.isEmpty()) {
            any.add(copySequences.hold(OwnColumn.SEQ) + " AND " + copyKeys.hold(OwnColumn.KEY));
        }
        return all.add(any.toString()).toString();
    }

    private String stored(int place) {
        return columns.get(place).type().isPlain() ? alias(place) : FittedRow.rescuedMap(alias(place));
    }

    // No table has a column of this name, so it needs no qualifier.
    private static String alias(int place) {
        return HiveQl.identifier(Names.OWN_PREFIX + place);
    }

    private String each(IntFunction<String> expression) {
        return HiveQl.list(columns.size(), expression);
    }
}
