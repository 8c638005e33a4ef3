package io.hivesync.hive.read;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.model.Change;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Asks Hive for the rows of a mirror that hold certain values in a foreign key.
 *
 * @param places the foreign key's indexes into the definition's columns
 */
record ChildQuery(HiveSession hive, MirrorQueries rows, List<Integer> places) {
    private static final int LONGEST_LIST = 500;

    /** Up to this many whole rows are fetched without asking for their size first. */
    private static final int FEW_ROWS = 200;

    // A value is in the heap twice while it is read, and its text takes two hex digits for each byte.
    private static final int HEAP_PER_VALUE = 120;
    private static final int HEAP_PER_BYTE = 4;

    /** Returns empty if they exceed a limit of {@link ChildSearch}. */
    Optional<List<MergePlan.Shaped>> find(ChildSearch search) throws StoreException {
        SourceValues read =
                new SourceValues(rows, search.whole() ? rows.definition().allColumns() : places);
        String select = "SELECT " + rows.key("c") + " k, " + rows.sequence("c") + " s, " + read.selected();
        List<MergePlan.Shaped> found = new ArrayList<>();
        long room = ChildSearch.MOST_BYTES;
        for (String condition : conditionsOf(search.values())) {
            String from = " FROM " + rows.from() + condition + " AND " + rows.condition("c");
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
        return joins.of(Maps.toMap(values, any -> rows.generation().created().endOfEpoch()));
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

    /** Returns empty for a row that was inserted by hand. */
    private Optional<MergePlan.Shaped> rowOf(SourceValues read, List<String> texts) {
        TableDefinition definition = rows.definition();
        return rows.keyOf(texts.get(0))
                .flatMap(key -> RowSequences.of(rows.generation())
                        .parse(texts.get(1))
                        .map(sequence -> {
                            Row row = read.rowOf(
                                    texts.subList(2, texts.size()),
                                    RowKey.parse(definition, key).values().toArray());
                            return new MergePlan.Shaped(key, definition, new Change(Operation.INSERT, sequence, row));
                        }));
    }
}
