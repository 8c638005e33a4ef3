package io.hivesync.hive.layout;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.hivesync.hive.acid.Partitions;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import io.hivesync.model.PartitionNaming;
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
    private final List<PartitionNaming> namings;
    private final MirrorValues values;

    public PartitionValues(MirrorTable table, Dialect dialect) {
        partitions = table.layout().partitions();
        MirrorLayout layout = table.layout();
        namings = layout.partitionNamings();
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
            names.add(namings.get(names.size()).valueOf(value == null ? null : value.toString()));
        }
        return names;
    }

    /** Returns the metastore's name of a partition. */
    public String nameOf(List<String> partition) {
        return IntStream.range(0, partition.size())
                .mapToObj(level -> partitions.get(level).name() + "=" + Partitions.escape(partition.get(level)))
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
        return Streams.zip(layout.partitions().stream(), layout.partitionNamings().stream(), (partition, naming) -> {
                    MirrorLayout.Slot slot = layout.slot(partition.column());
                    return "COALESCE(" + expression(naming, slot.type(), valueOf.apply(slot)) + ", '" + naming.ofNull()
                            + "')";
                })
                .toList();
    }

    private static String expression(PartitionNaming naming, String type, String value) {
        Placement.Unit unit = naming.unit();
        String text = HiveQl.asText(value, type);
        String part =
                switch (unit) {
                    case VALUE -> type.equals("BOOLEAN") ? "LOWER(" + text + ")" : text;
                    case YEAR, MONTH, DAY -> "SUBSTR(" + text + ", 1, " + unit.length() + ")";
                    case HOUR -> "TRANSLATE(SUBSTR(" + text + ", 1, " + unit.length() + "), ' ', '-')";
                };
        return !type.equals("STRING")
                ? part
                : "IF(" + part + " RLIKE " + HiveQl.literal(naming.kept().pattern()) + ", " + part
                        + ", CONCAT('x', SUBSTR(SHA2(" + part + ", 256), 1, " + PartitionNaming.DIGEST_DIGITS + ")))";
    }
}
