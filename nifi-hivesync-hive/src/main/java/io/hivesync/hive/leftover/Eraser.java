package io.hivesync.hive.leftover;

import com.google.common.collect.Lists;
import io.hivesync.columns.ShardColumns;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.layout.Erasure;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds and runs the statements that take some values out of one table. Each takes few partitions, so that no writer waits long. */
final class Eraser {
    static final int PARTITIONS_PER_UPDATE = 24;
    private static final String RESCUED = HiveQl.identifier(TableColumn.RESCUED);

    private final HiveSession hive;
    private final UserTable table;
    private final PartitionRewriter rewriter;
    private final Map<TableColumn, String> newValues = new TreeMap<>(Comparator.comparing(TableColumn::name));
    private final String hasValues;
    private final List<List<String>> partitions;

    /**
     * Searches the table for the values.
     *
     * @param origins the source tables whose rows it concerns, or none for all rows
     */
    Eraser(PartitionRewriter rewriter, Erasure erasure, List<String> origins) throws StoreException {
        this.rewriter = rewriter;
        this.hive = rewriter.hive();
        this.table = rewriter.table();
        List<String> signs = new ArrayList<>();
        for (TableColumn column : erasure.columns()) {
            if (!table.places(column)) {
                newValues.put(column, HiveQl.cast("NULL", column.type().name()));
                signs.add(column.quoted() + " IS NOT NULL");
            }
        }
        for (Map.Entry<String, String> own : erasure.rewritten().entrySet()) {
            TableColumn column = table.column(own.getKey());
            if (!table.places(column)) {
                newValues.put(column, own.getValue());
                signs.add(column.quoted() + " <> " + own.getValue());
            }
        }
        Map<Boolean, List<String>> keys =
                rescuedKeys().stream().collect(Collectors.partitioningBy(erasure.rescued()::contains));
        if (!keys.getOrDefault(true, List.of()).isEmpty()) {
            newValues.put(table.column(TableColumn.RESCUED), rescuedOnly(keys.getOrDefault(false, List.of())));
            keys.getOrDefault(true, List.of()).forEach(key -> signs.add(rescued(key) + " IS NOT NULL"));
        }
        String ofOrigins = origins.isEmpty()
                ? ""
                : " AND " + HiveQl.identifier(ShardColumns.SOURCE.name()) + " IN ("
                        + HiveQl.list(origins, HiveQl::literal) + ")";
        this.hasValues = "(" + String.join(" OR ", signs) + ")" + ofOrigins;
        this.partitions = signs.isEmpty() ? List.of() : rewriter.partitionsWhere(hasValues);
    }

    // HiveQL cannot take a key out of a map, so the map is built again from the keys that stay.
    private List<String> rescuedKeys() throws StoreException {
        return table.has(TableColumn.RESCUED)
                ? hive.firstColumn("SELECT DISTINCT k FROM (SELECT explode(map_keys(" + RESCUED + ")) k FROM "
                        + table.name().quoted() + " WHERE size(" + RESCUED + ") > 0) r")
                : List.of();
    }

    private static String rescuedOnly(List<String> keys) {
        return FittedRow.rescuedMapOf(Stream.concat(
                        Stream.of("CAST(NULL AS STRING)"),
                        keys.stream().map(key -> FittedRow.rescuedEntry(key, rescued(key))))
                .toList());
    }

    private static String rescued(String key) {
        return RESCUED + "[" + HiveQl.literal(key) + "]";
    }

    boolean hasWork() {
        return !partitions.isEmpty();
    }

    /** Takes the values out of the rows. In an ACID table they stay in the files until a major compaction. */
    void erase() throws StoreException {
        if (table.fullAcid()) {
            String assignments =
                    HiveQl.list(newValues.entrySet(), one -> one.getKey().quoted() + " = " + one.getValue());
            for (List<List<String>> some : Lists.partition(partitions, PARTITIONS_PER_UPDATE)) {
                hive.write(
                        "UPDATE " + table.name().quoted() + " SET " + assignments + " WHERE " + hasValues + " AND "
                                + rewriter.isIn(some),
                        rewriter.settings());
            }
            return;
        }
        for (List<String> partition : partitions) {
            rewriter.overwrite(
                    partition,
                    column -> newValues.containsKey(column)
                            ? "IF(" + hasValues + ", " + newValues.get(column) + ", " + column.quoted() + ")"
                            : column.quoted(),
                    RowSource.of(""),
                    "");
        }
    }
}
