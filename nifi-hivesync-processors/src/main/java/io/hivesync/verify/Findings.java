package io.hivesync.verify;

import com.google.common.base.Ascii;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.verify.TableResult.Example;
import io.hivesync.verify.TableResult.Outcome;
import io.hivesync.verify.TableResult.Repair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gathers the results of one table's slices into a {@link TableResult}. */
final class Findings {
    private static final int MOST_EXAMPLES = 100;
    private static final int LONGEST_VALUE = 200;

    private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
    private final Set<String> columns = new LinkedHashSet<>();
    private final List<Example> examples = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
    private Repair repair = Repair.NONE;
    private String hiveTable = "";
    private long rows;
    private long fetched;
    private long changing;

    void add(VerifiedTable table, HiveName mirror, long sourceRows, SliceComparison.Verdict verdict) {
        hiveTable = mirror.toString();
        rows += sourceRows;
        fetched += verdict.read().stream()
                .mapToLong(SliceComparison.BucketGroup::rows)
                .sum();
        changing += verdict.changing();
        outcomes.add(verdict.differences().isEmpty() ? Outcome.EQUAL : Outcome.DIFFERENT);
        if (!verdict.whole()) {
            note(Outcome.UNCHECKED, "Some rows were not looked at, since too many differed or were being written.");
        }
        for (Difference difference : verdict.differences()) {
            counts.merge(difference.kind(), difference.rows(), Long::sum);
            columns.addAll(difference.columns());
            if (examples.size() < MOST_EXAMPLES && table.definition().hasKey()) {
                examples.add(new Example(
                        keyOf(table.definition(), difference.identity()),
                        difference.kind().name().toLowerCase(Locale.ROOT),
                        difference.columns()));
            }
        }
        if (!table.definition().hasKey()) {
            columns.addAll(changedWithoutKey(table.definition(), verdict.differences()));
        }
    }

    private static Map<String, String> keyOf(TableDefinition table, String identity) {
        Map<String, String> key = new LinkedHashMap<>();
        if (!identity.isEmpty()) {
            Row row = RowKey.parse(table, identity);
            for (int place : table.key()) {
                String text = row.get(place) instanceof byte[] bytes
                        ? "0x" + HexFormat.of().formatHex(bytes)
                        : String.valueOf(row.get(place));
                key.put(table.columns().get(place).name(), Ascii.truncate(text, LONGEST_VALUE, "..."));
            }
        }
        return key;
    }

    /**
     * Rows without a key cannot be paired. If as many are missing as are extra, they were probably changed, and this returns the columns
     * whose values differ between the two sets.
     */
    private static List<String> changedWithoutKey(TableDefinition table, List<Difference> differences) {
        Table<Integer, String, Long> surplus = HashBasedTable.create();
        long balance = 0;
        for (Difference difference : differences) {
            long signed = difference.kind() == Difference.Kind.MISSING ? difference.rows() : -difference.rows();
            String[] values = difference.identity().split(",", -1);
            for (int place = 0; place < table.columns().size(); place++) {
                surplus.row(place).merge(values[place], signed, Long::sum);
            }
            balance += signed;
        }
        return balance != 0
                ? List.of()
                : IntStream.range(0, table.columns().size())
                        .filter(place -> surplus.row(place).values().stream().anyMatch(count -> count != 0))
                        .mapToObj(place -> table.columns().get(place).name())
                        .toList();
    }

    /** Adds a note that does not affect the result. */
    void remark(String note) {
        notes.add(note);
    }

    void note(Outcome outcome, String note) {
        outcomes.add(outcome);
        notes.add(note);
    }

    void repair(Repair state) {
        repair = state;
    }

    Optional<TableResult> result(String source, TableName name) {
        if (outcomes.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new TableResult(
                source,
                name.database(),
                name.table(),
                hiveTable,
                Collections.min(outcomes),
                rows,
                fetched,
                changing,
                counts.getOrDefault(Difference.Kind.MISSING, 0L),
                counts.getOrDefault(Difference.Kind.EXTRA, 0L),
                counts.getOrDefault(Difference.Kind.CHANGED, 0L),
                List.copyOf(columns),
                examples,
                repair,
                String.join(" ", notes)));
    }
}
