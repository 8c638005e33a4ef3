package io.hivesync.verify;

import com.google.common.base.Ascii;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gathers what the slices of one table have shown. */
final class Findings {
    private static final int MOST_EXAMPLES = 100;
    private static final int LONGEST_VALUE = 200;

    private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
    private final Set<String> columns = new LinkedHashSet<>();
    private final List<TableResult.Example> examples = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<TableResult.Outcome> outcomes = EnumSet.noneOf(TableResult.Outcome.class);
    private TableResult.Repair repair = TableResult.Repair.NONE;
    private String hiveTable = "";
    private long rows;
    private long fetched;
    private long changing;

    void add(Subject subject, HiveName mirror, long sourceRows, Comparison.Verdict verdict) {
        hiveTable = mirror.toString();
        rows += sourceRows;
        fetched += verdict.read().stream().mapToLong(Comparison.Pack::rows).sum();
        changing += verdict.changing();
        outcomes.add(verdict.differences().isEmpty() ? TableResult.Outcome.EQUAL : TableResult.Outcome.DIFFERENT);
        if (!verdict.whole()) {
            unchecked("Some rows were not looked at, since too many differed or were being written.");
        }
        for (Difference difference : verdict.differences()) {
            counts.merge(difference.kind(), difference.rows(), Long::sum);
            columns.addAll(difference.columns());
            if (examples.size() < MOST_EXAMPLES && subject.definition().hasKey()) {
                examples.add(new TableResult.Example(
                        keyOf(subject.definition(), difference.identity()),
                        difference.kind().name().toLowerCase(Locale.ROOT),
                        difference.columns()));
            }
        }
        if (!subject.definition().hasKey()) {
            columns.addAll(changedWithoutKey(subject.definition(), verdict.differences()));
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

    /** Rows without a key cannot be paired. Where as many are missing as are extra, these columns hold other values on each side. */
    private static List<String> changedWithoutKey(TableDefinition table, List<Difference> differences) {
        List<Map<String, Long>> surplus = table.columns().stream()
                .<Map<String, Long>>map(column -> new HashMap<>())
                .toList();
        long balance = 0;
        for (Difference difference : differences) {
            long signed = difference.kind() == Difference.Kind.MISSING ? difference.rows() : -difference.rows();
            String[] values = difference.identity().split(",", -1);
            IntStream.range(0, surplus.size())
                    .forEach(place -> surplus.get(place).merge(values[place], signed, Long::sum));
            balance += signed;
        }
        return balance != 0
                ? List.of()
                : IntStream.range(0, surplus.size())
                        .filter(place -> surplus.get(place).values().stream().anyMatch(count -> count != 0))
                        .mapToObj(place -> table.columns().get(place).name())
                        .toList();
    }

    /** Something to know that has no bearing on the result. */
    void remark(String note) {
        notes.add(note);
    }

    void wrong(String note) {
        note(TableResult.Outcome.DIFFERENT, note);
    }

    void unchecked(String note) {
        note(TableResult.Outcome.UNCHECKED, note);
    }

    void skipped(String note) {
        note(TableResult.Outcome.SKIPPED, note);
    }

    private void note(TableResult.Outcome outcome, String note) {
        outcomes.add(outcome);
        notes.add(note);
    }

    void repair(TableResult.Repair state) {
        repair = state;
    }

    Optional<TableResult> result(String source, TableName name) {
        return outcomes.stream()
                .findFirst()
                .map(worst -> new TableResult(
                        source,
                        name.database(),
                        name.table(),
                        hiveTable,
                        worst,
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
