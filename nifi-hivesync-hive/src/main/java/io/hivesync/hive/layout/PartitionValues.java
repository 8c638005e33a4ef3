package io.hivesync.hive.layout;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import io.hivesync.model.Placement;
import io.hivesync.store.MergePlan;
import io.hivesync.store.PartitionLimit;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Says which partition a mirror's row belongs in: in HiveQL for Hive's engine, and by the same rule for direct writes. */
public final class PartitionValues {

    private final List<Placement.Partition> partitions;
    private final MirrorValues values;

    public PartitionValues(MirrorTable table, Dialect dialect) {
        partitions = table.layout().partitions();
        MirrorLayout layout = table.layout();
        List<MirrorLayout.Slot> slots =
                partitions.stream().map(one -> layout.slot(one.column())).toList();
        values = new MirrorValues(slots, table.owner().zone(), dialect);
    }

    public List<String> of(MergePlan.Shaped row) {
        if (partitions.isEmpty()) {
            return List.of();
        }
        List<String> names = new ArrayList<>(partitions.size());
        for (Object value : values.of(row).values()) {
            names.add(partitions.get(names.size()).valueOf(value == null ? null : value.toString()));
        }
        return names;
    }

    /** Returns the metastore's name of a partition. No name or value here needs an escape. */
    public String nameOf(List<String> partition) {
        return IntStream.range(0, partition.size())
                .mapToObj(level -> partitions.get(level).name() + "=" + partition.get(level))
                .collect(joining("/"));
    }

    /** Refuses rows that would flood the metastore. */
    public void requireFew(HiveName table, List<MergePlan.Shaped> rows) throws StoreException {
        if (!partitions.isEmpty() && rows.size() > PartitionLimit.MOST) {
            PartitionLimit.require(
                    table,
                    rows.stream()
                            .map(this::of)
                            .distinct()
                            .limit(PartitionLimit.MOST + 1)
                            .count());
        }
    }

    /** Returns the expression for each partition column, given the expression for a slot's value. */
    public static List<String> expressions(MirrorLayout layout, Function<MirrorLayout.Slot, String> valueOf) {
        return layout.partitions().stream()
                .map(partition -> {
                    MirrorLayout.Slot slot = layout.slot(partition.column());
                    return "COALESCE(" + expression(partition.unit(), slot.type(), valueOf.apply(slot)) + ", '"
                            + Placement.NO_VALUE + "')";
                })
                .toList();
    }

    private static String expression(Placement.Unit unit, String type, String value) {
        String text = HiveQl.asText(value, type);
        String part =
                switch (unit) {
                    case VALUE -> type.equals("BOOLEAN") ? "LOWER(" + text + ")" : text;
                    case YEAR, MONTH, DAY -> "SUBSTR(" + text + ", 1, " + unit.length() + ")";
                    case HOUR -> "TRANSLATE(SUBSTR(" + text + ", 1, " + unit.length() + "), ' ', '-')";
                };
        return !type.equals("STRING")
                ? part
                : "IF(" + part + " RLIKE " + HiveQl.literal(Placement.PLAIN_VALUE) + ", " + part
                        + ", CONCAT('x', SUBSTR(SHA2(" + part + ", 256), 1, " + Placement.DIGEST_DIGITS + ")))";
    }
}
