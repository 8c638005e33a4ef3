package io.hivesync.hive.read;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.model.Change;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import io.hivesync.store.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks Hive for the rows of a mirror that hold certain values in a foreign key. They come as values of the source that give the very
 * same row when they are written again.
 *
 * @param places the foreign key's indexes into the definition's columns
 */
record ChildQuery(HiveSession hive, MirrorTable mirror, MirrorQueries rows, List<Integer> places) {
    private static final int LONGEST_LIST = 500;

    /** Up to this many whole rows are fetched without asking for their size first. */
    private static final int FEW_ROWS = 200;

    // A value is in the heap twice while it is read, and its text takes two hex digits for each byte.
    private static final int HEAP_PER_VALUE = 120;
    private static final int HEAP_PER_BYTE = 4;

    /** Returns empty if they exceed a limit of {@link ChildSearch}. */
    Optional<List<MergePlan.Shaped>> find(ChildSearch search) throws StoreException {
        List<Integer> read = search.whole() ? rows.definition().allColumns() : places;
        String select = "SELECT " + rows.key("c") + " k, " + rows.sequence("c") + " s, "
                + HiveQl.list(read, place -> "CONCAT('" + ValueText.PRESENT + "', " + textOf(place) + ") c" + place);
        List<MergePlan.Shaped> found = new ArrayList<>();
        long room = ChildSearch.MOST_BYTES;
        for (String condition : conditionsOf(search.values())) {
            String from = " FROM " + rows.name().quoted() + condition;
            String limit = " LIMIT " + (ChildSearch.MOST_ROWS + 1 - found.size());
            List<List<String>> answer =
                    hive.query(select + from + (search.whole() ? " LIMIT " + (FEW_ROWS + 1) : limit));
            if (search.whole() && answer.size() > FEW_ROWS) {
                room -= heapBytes(from);
                if (room < 0) {
                    return Optional.empty();
                }
                answer = hive.query(select + from + limit);
            }
            if (found.size() + answer.size() > ChildSearch.MOST_ROWS) {
                return Optional.empty();
            }
            answer.forEach(row -> rowOf(read, row).ifPresent(found::add));
        }
        return Optional.of(found);
    }

    // Hive answers a short list of integers without a join, and often without a job.
    private List<String> conditionsOf(Set<List<String>> values) {
        ValueJoins joins = new ValueJoins(rows, places);
        if (places.size() == 1 && joins.beginWithInteger() && values.size() <= LONGEST_LIST) {
            return List.of(values.stream()
                    .map(value -> Long.toString(Long.parseLong(value.get(0))))
                    .collect(joining(", ", " c WHERE " + rows.column("c", places.get(0)) + " IN (", ")")));
        }
        return joins.of(Maps.toMap(values, any -> mirror.id().created().endOfEpoch()));
    }

    private long heapBytes(String from) throws StoreException {
        List<Integer> all = rows.definition().allColumns();
        String bytes = all.stream()
                .filter(place -> typeOf(place) == ColumnType.TEXT || typeOf(place) == ColumnType.BINARY)
                .map(place -> " + " + HEAP_PER_BYTE + " * COALESCE(SUM(LENGTH(" + rows.column("c", place) + ")), 0)")
                .collect(joining());
        return Long.parseLong(hive.firstColumn("SELECT COUNT(*) * " + HEAP_PER_VALUE * all.size() + bytes + from)
                .get(0));
    }

    private ColumnType typeOf(int place) {
        return rows.definition().columns().get(place).type();
    }

    // A ValueText leaves out what only a comparison can do without: the sign of a zero, and the zeros that end a
    // fraction.
    private String textOf(int place) {
        String column = rows.column("c", place);
        return switch (typeOf(place)) {
            case FLOAT, DOUBLE -> "CAST(CAST(" + column + " AS DOUBLE) AS STRING)";
            case DECIMAL -> "CONCAT(" + column + ", '')";
            case DATETIME, TIMESTAMP -> "COALESCE(CAST(" + column + " AS STRING), " + rows.rescued("c", place) + ")";
            default -> rows.text("c", place, value -> "hex(" + value + ")");
        };
    }

    private Object parse(int place, String text) {
        return switch (typeOf(place)) {
            case FLOAT, DOUBLE -> typeOf(place).parse(text);
            case TIMESTAMP -> HiveTimes.inUtc(text, rows.zone());
            default -> ValueText.parse(typeOf(place), text, rows.zone());
        };
    }

    /** Returns empty for a row that was inserted by hand. */
    private Optional<MergePlan.Shaped> rowOf(List<Integer> read, List<String> texts) {
        TableDefinition definition = rows.definition();
        return rows.keyOf(texts.get(0))
                .flatMap(key -> RowSequences.of(mirror).parse(texts.get(1)).map(sequence -> {
                    @Nullable
                    Object[] values = RowKey.parse(definition, key).values().toArray();
                    for (int i = 0; i < read.size(); i++) {
                        String text = texts.get(2 + i);
                        int place = read.get(i);
                        if (values[place] == null && !text.isEmpty()) {
                            values[place] = parse(place, text.substring(ValueText.PRESENT.length()));
                        }
                    }
                    return new MergePlan.Shaped(
                            key, definition, new Change(Operation.INSERT, sequence, Row.of(values)));
                }));
    }
}
