package io.hivesync.hive.leftover;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hivesync.columns.KeptColumns;
import io.hivesync.columns.ShardColumns;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.leftover.PastMasks;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import io.hivesync.store.ValueText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts new masks on the old rows of one table. The values are read into NiFi and masked there, since Hive gets no Mask Key. */
final class Masker {
    private static final int ROWS_PER_STATEMENT = 100_000;

    private final PartitionRewriter rewriter;
    private final HiveSession hive;
    private final UserTable table;
    private final Map<String, PastMasks> byOrigin;
    private final List<TableColumn> columns;
    private final String isOld;
    private final List<List<String>> partitions;

    /** Searches the table for the rows. */
    Masker(PartitionRewriter rewriter, Map<String, PastMasks> byOrigin) throws StoreException {
        this.rewriter = rewriter;
        this.hive = rewriter.hive();
        this.table = rewriter.table();
        this.byOrigin = byOrigin;
        this.columns = byOrigin.values().stream()
                .flatMap(PastMasks::columns)
                .distinct()
                .flatMap(name -> table.find(name).stream())
                .toList();
        this.isOld = byOrigin.entrySet().stream()
                .map(origin -> " WHEN " + HiveQl.literal(origin.getKey()) + " THEN "
                        + HiveQl.literal(origin.getValue().since()))
                .collect(joining("", own(KeptColumns.LIFE) + " < CASE " + own(ShardColumns.SOURCE.name()), " END"));
        this.partitions = byOrigin.isEmpty() ? List.of() : rewriter.partitionsWhere(isOld);
    }

    private static String own(String column) {
        return "t." + HiveQl.identifier(column);
    }

    boolean hasWork() {
        return !partitions.isEmpty();
    }

    /** Returns false if a Mask Key is not at hand. */
    boolean mask(PastMasks.Keys keys) throws StoreException {
        if (!hasWork() || !byOrigin.values().stream().allMatch(masks -> masks.hasKeys(keys))) {
            return !hasWork();
        }
        Map<String, Consumer<PastMasks.Cells>> maskers =
                Map.copyOf(Maps.transformValues(byOrigin, masks -> masks.with(keys)));
        for (List<List<String>> some :
                Lists.partition(partitions, table.fullAcid() ? Eraser.PARTITIONS_PER_UPDATE : 1)) {
            List<List<String>> rows;
            do {
                rows = hive.query("SELECT DISTINCT " + identity() + " i, " + own(ShardColumns.SOURCE.name()) + " o, "
                        + HiveQl.list(columns.size(), place -> textOf(columns.get(place)) + " c" + place) + " FROM "
                        + table.name().quoted() + " t WHERE " + isOld + " AND " + rewriter.isIn(some) + " LIMIT "
                        + ROWS_PER_STATEMENT);
                PackedRows masked = new PackedRows(hive.longestLiteral());
                rows.forEach(row -> masked.add(masked(row, requireNonNull(maskers.get(row.get(1))))));
                write(some, masked);
            } while (rows.size() == ROWS_PER_STATEMENT);
        }
        return true;
    }

    // The mark tells empty text from NULL. Bytes are never masked by their value, so they need not read back.
    private static String textOf(TableColumn column) {
        String value = "t." + column.quoted();
        return "CONCAT('" + ValueText.PRESENT + "', "
                + (column.type().name().equals("binary")
                        ? "hex(" + value + ")"
                        : HiveQl.asText(value, column.type().name()))
                + ")";
    }

    /** Rows that are alike in all that is read get the same masks, so this needs no key, which an earlier rule may have cleared. */
    private String identity() {
        return "sha2(concat_ws(',', " + own(ShardColumns.SOURCE.name()) + ", "
                + HiveQl.list(columns, column -> "COALESCE(hex(" + textOf(column) + "), '')") + "), 256)";
    }

    private PackedRows.Fields masked(List<String> row, Consumer<PastMasks.Cells> masker) {
        Map<String, String> texts = new HashMap<>();
        for (int place = 0; place < columns.size(); place++) {
            String text = row.get(2 + place);
            if (!text.isEmpty()) {
                texts.put(columns.get(place).name(), text.substring(ValueText.PRESENT.length()));
            }
        }
        masker.accept(new PastMasks.Cells() {
            @Override
            public @Nullable String get(String column) {
                return texts.get(column);
            }

            @Override
            public void set(String column, @Nullable String text) {
                texts.compute(column, (any, old) -> text);
            }
        });
        PackedRows.Fields fields = new PackedRows.Fields().plain(row.get(0));
        columns.forEach(column ->
                fields.text(isText(column) || !texts.containsKey(column.name()) ? texts.get(column.name()) : ""));
        return fields;
    }

    private static boolean isText(TableColumn column) {
        return column.type().name().equals("string");
    }

    private void write(List<List<String>> some, PackedRows masked) throws StoreException {
        String select = PackedRows.field(0) + " " + alias(-1) + ", "
                + HiveQl.list(columns.size(), place -> PackedRows.text(place + 1) + " " + alias(place));
        String database = rewriter.turns().database();
        RowSource source = masked.fitOneStatement()
                ? masked.loads(select, database).iterator().next()
                : RowSource.gathering(receiver -> receiver.take(masked), false, select, database);
        String match = " s ON " + identity() + " = " + alias(-1);
        if (!table.fullAcid()) {
            rewriter.overwrite(
                    some.get(0),
                    column -> columns.contains(column)
                            ? "IF(" + alias(-1) + " IS NULL, t." + column.quoted() + ", " + valueOf(column) + ")"
                            : "t." + column.quoted(),
                    source,
                    " LEFT JOIN " + source.subquery() + match);
            return;
        }
        String assignments = columns.stream()
                .filter(column -> !table.places(column))
                .map(column -> column.quoted() + " = " + valueOf(column))
                .collect(joining(", "));
        hive.write(
                source,
                "MERGE INTO " + table.name().quoted() + " t USING " + source.subquery() + match + " AND " + isOld
                        + " AND " + rewriter.isIn(some) + " WHEN MATCHED THEN UPDATE SET " + assignments,
                rewriter.settings());
    }

    /** A column that is no text can only keep its value or lose it. */
    private String valueOf(TableColumn column) {
        String given = alias(columns.indexOf(column));
        return isText(column)
                ? given
                : "IF(" + given + " IS NULL, "
                        + HiveQl.cast("NULL", column.type().name()) + ", t." + column.quoted() + ")";
    }

    // No table has a column of this name, so it needs no qualifier.
    private static String alias(int place) {
        return HiveQl.identifier(Names.OWN_PREFIX + (place + 1));
    }
}
