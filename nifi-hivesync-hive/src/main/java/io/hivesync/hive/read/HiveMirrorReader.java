package io.hivesync.hive.read;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.status.LedgerCache;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.store.ValueText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Reads a flow's mirrors by HiveQL. */
public final class HiveMirrorReader implements MirrorReader {
    private static final int VALUES_PER_QUERY = 20_000;

    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz";

    private final HiveSession hive;
    private final LedgerCache ledger;
    private final MirrorFinder finder;

    public HiveMirrorReader(HiveSession hive, SinkSettings settings, LedgerCache ledger) {
        this.hive = hive;
        this.ledger = ledger;
        this.finder = new MirrorFinder(hive, settings.flow(), settings.housekeeping(), ledger);
    }

    @Override
    public boolean hasApplied(TableId generation, long batch) throws StoreException {
        return ledger.hasApplied(generation, batch);
    }

    @Override
    public List<StatusEntry> status(TableId generation) throws StoreException {
        return ledger.status(generation);
    }

    @Override
    public Optional<MirrorRows> find(TableId generation, TableDefinition definition) throws StoreException {
        return finder.find(generation, definition).map(queries -> new HiveMirrorRows(hive, queries));
    }

    @Override
    public void cancel() {
        hive.cancel();
    }

    @Override
    public List<String> referring(End child, Map<List<String>, Sequence> values, int most) throws StoreException {
        MirrorQueries rows = find(child);
        Map<String, Sequence> byText = new TreeMap<>();
        values.forEach((value, before) -> byText.merge(textOf(child, value, rows.zone()), before, Sequence::max));
        String held = child.columns().stream()
                .map(place -> rows.text(
                        "c", place, value -> "sha2(" + (isText(child, place) ? folded(value) : value) + ", 256)"))
                .collect(joining(", ',', ", "CONCAT(", ", '')"));
        List<String> keys = new ArrayList<>();
        for (List<Map.Entry<String, Sequence>> some : Iterables.partition(byText.entrySet(), VALUES_PER_QUERY)) {
            // The values come as one literal, since Hive takes long to compile a list.
            String wanted = "(SELECT str_to_map('"
                    + some.stream()
                            .map(one -> one.getKey() + "=" + one.getValue())
                            .collect(joining("/")) + "', '/', '=') wanted)";
            String join = " c JOIN (SELECT held, bound FROM " + wanted
                    + " m LATERAL VIEW explode(wanted) e AS held, bound) w ON " + held
                    + " = w.held WHERE COALESCE(" + rows.sequence("c") + ", '') < w.bound"
                    + range(child, rows, values.keySet());
            addKeys(rows, keys, most, join);
        }
        rows.requireUnchanged(hive);
        return keys;
    }

    // A range of integers lets Hive skip most row groups.
    private static String range(End child, MirrorQueries rows, Set<List<String>> values) {
        int first = child.columns().get(0);
        if (!child.definition().columns().get(first).holdsIntegers() || !rows.holdsInteger(first)) {
            return "";
        }
        LongSummaryStatistics all =
                values.stream().mapToLong(value -> Long.parseLong(value.get(0))).summaryStatistics();
        return " AND " + rows.column("c", first) + " BETWEEN " + all.getMin() + " AND " + all.getMax();
    }

    // Hive's lower() goes by its server's locale.
    private static String folded(String text) {
        return "translate(rtrim(" + text + "), '" + Ascii.toUpperCase(LETTERS) + "', '" + LETTERS + "')";
    }

    private static boolean isText(End table, int place) {
        return table.definition().columns().get(place).type() == ColumnType.TEXT;
    }

    private static String textOf(End child, List<String> value, ZoneId zone) {
        StringJoiner text = new StringJoiner(",");
        for (int part = 0; part < value.size(); part++) {
            ColumnType type =
                    child.definition().columns().get(child.columns().get(part)).type();
            String given = value.get(part);
            Object parsed = type == ColumnType.TEXT
                    ? Ascii.toLowerCase(CharMatcher.is(' ').trimTrailingFrom(given))
                    : type.parse(given);
            text.add(ValueText.of(type, parsed, zone));
        }
        return text.toString();
    }

    @Override
    public List<String> orphans(End child, End parent, int most) throws StoreException {
        MirrorQueries children = find(child);
        MirrorQueries parents = find(parent);
        List<String> keys = new ArrayList<>();
        String join = " c LEFT JOIN (SELECT " + parents.texts("t", parent.columns()) + " held FROM "
                + parents.name().quoted() + " t WHERE "
                + parents.condition("t") + ") p ON " + children.texts("c", child.columns())
                + " = p.held WHERE p.held IS NULL"
                + child.columns().stream()
                        .map(place -> " AND " + children.text("c", place, value -> value) + " IS NOT NULL")
                        .collect(joining());
        addKeys(children, keys, most, join);
        children.requireUnchanged(hive);
        parents.requireUnchanged(hive);
        return keys;
    }

    private void addKeys(MirrorQueries rows, List<String> keys, int most, String joinAndCondition)
            throws StoreException {
        if (keys.size() < most) {
            hive.query("SELECT " + rows.key("c") + " FROM " + rows.name().quoted() + joinAndCondition + " AND "
                            + rows.condition("c") + " LIMIT " + (most - keys.size()))
                    .forEach(row -> rows.keyOf(row.get(0)).ifPresent(keys::add));
        }
    }

    private MirrorQueries find(End table) throws StoreException {
        Optional<MirrorQueries> rows = finder.find(table.generation(), table.definition());
        // A table that is being moved is under neither name for a moment.
        return (rows.isPresent() ? rows : finder.find(table.generation(), table.definition()))
                .orElseThrow(() -> StoreException.permanent(
                        "Hive has no mirror of " + table.generation().firstName() + "."));
    }
}
