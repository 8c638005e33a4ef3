package io.hivesync.hive.schema;

import com.google.common.collect.Maps;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.MirrorValues;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.layout.RowPacker;
import io.hivesync.hive.types.FittedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The query that gives a mirror table's rows in other columns. Its results are named c0, c1 and so on.
 *
 * @param columns those that it gives, before the partition columns
 * @param partitioning the layout whose partition columns it gives
 * @param sources the table's column for each of those ids that has one. The others get their initial values.
 */
record RowQuery(
        MirrorTable table,
        List<MirrorLayout.Slot> columns,
        MirrorLayout partitioning,
        Map<Integer, MirrorLayout.Slot> sources) {
    /** Gives the rows in another layout of the same generation. */
    static RowQuery of(MirrorTable table, MirrorLayout layout) {
        return of(table, layout.slots(), layout);
    }

    static RowQuery of(MirrorTable table, List<MirrorLayout.Slot> columns, MirrorLayout layout) {
        Map<Integer, MirrorLayout.Slot> sources =
                Maps.uniqueIndex(table.layout().slots(), MirrorLayout.Slot::id);
        return new RowQuery(table, columns, layout, Maps.filterKeys(sources, id -> !layout.isEmptied(id)));
    }

    int width() {
        return columns.size() + partitioning.partitions().size();
    }

    String sql(Dialect dialect) {
        List<MirrorLayout.Slot> added = columns.stream()
                .filter(slot -> !sources.containsKey(slot.id()) && slot.column() != null)
                .toList();
        // New columns' values are unpacked for each row, since Hive changes some constants.
        RowPacker initials = new RowPacker(added, table.owner().zone(), dialect);
        Function<MirrorLayout.Slot, String> valueOf = slot -> {
            MirrorLayout.Slot old = sources.get(slot.id());
            if (old == null) {
                return added.contains(slot) ? initials.unpack(added.indexOf(slot)) : HiveQl.cast("NULL", slot.type());
            }
            return slot.name().equals(MirrorLayout.RESCUED) ? rescued(initials) : converted(old, slot);
        };
        List<String> values = Stream.concat(
                        columns.stream().map(valueOf), PartitionValues.expressions(partitioning, valueOf).stream())
                .toList();
        return "SELECT " + HiveQl.list(values.size(), place -> values.get(place) + " c" + place) + " FROM "
                + table.name().quoted() + " o " + PackedRows.besideEachRow(initials.packInitials());
    }

    private static String converted(MirrorLayout.Slot old, MirrorLayout.Slot slot) {
        String value = "o." + old.quoted();
        if (old.type().equals(slot.type())) {
            return value;
        }
        if (slot.type().matches("STRING|BINARY")) {
            value = HiveQl.asText(value, old.type());
            value = MirrorValues.mayRescue(old) ? "COALESCE(" + value + ", " + rescuedValue(old.name()) + ")" : value;
        }
        return HiveQl.cast(value, slot.type());
    }

    private static String rescuedValue(String name) {
        return "o." + HiveQl.identifier(MirrorLayout.RESCUED) + "[" + HiveQl.literal(name) + "]";
    }

    // The rescued values of a dropped column are still under its last name, unless another column has taken that.
    private String rescued(RowPacker initials) {
        List<String> entries = new ArrayList<>(List.of(initials.unpackRescued()));
        for (MirrorLayout.Slot slot : columns) {
            MirrorLayout.Slot old = sources.get(slot.id());
            if (old != null
                    && MirrorValues.mayRescue(slot)
                    && (!old.isDropped() || table.layout().placeOf(slot.name()) < 0)) {
                entries.add(FittedRow.rescuedEntry(slot.name(), rescuedValue((old.isDropped() ? slot : old).name())));
            }
        }
        return FittedRow.rescuedMapOf(entries);
    }
}
