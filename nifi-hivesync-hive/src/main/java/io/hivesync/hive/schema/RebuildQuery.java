package io.hivesync.hive.schema;

import static java.util.stream.Collectors.joining;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The query that gives a mirror table's rows in another layout. */
final class RebuildQuery {
    private RebuildQuery() {}

    static String of(MirrorTable table, MirrorLayout layout, Dialect dialect) {
        Map<Integer, MirrorLayout.Slot> before = new HashMap<>();
        table.layout().slots().forEach(slot -> before.put(slot.id(), slot));
        List<MirrorLayout.Slot> added = layout.slots().stream()
                .filter(slot -> !before.containsKey(slot.id()))
                .toList();
        // New columns' values are unpacked for each row, since Hive changes some constants.
        RowPacker initials = new RowPacker(added, table.owner().zone(), dialect);
        Function<MirrorLayout.Slot, String> valueOf = slot -> {
            MirrorLayout.Slot old = before.get(slot.id());
            if (old == null) {
                return initials.unpack(added.indexOf(slot));
            }
            return slot.name().equals(MirrorLayout.RESCUED) ? rescued(layout, before, initials) : converted(old, slot);
        };
        return Stream.concat(
                                layout.slots().stream().map(valueOf),
                                PartitionValues.expressions(layout, valueOf).stream())
                        .collect(joining(", ", "SELECT ", " FROM "))
                + table.name().quoted() + " o " + PackedRows.besideEachRow(initials.packInitials());
    }

    // Only a table of shards has columns that become text or bytes.
    private static String converted(MirrorLayout.Slot old, MirrorLayout.Slot slot) {
        String value = "o." + old.quoted();
        if (old.type().equals(slot.type())) {
            return value;
        }
        if (slot.type().matches("STRING|BINARY")) {
            value = HiveQl.asText(value, old.type());
            value = MirrorValues.mayRescue(old) ? "COALESCE(" + value + ", " + rescuedValue(old) + ")" : value;
        }
        return "CAST(" + value + " AS " + slot.type() + ")";
    }

    private static String rescuedValue(MirrorLayout.Slot old) {
        return "o." + HiveQl.identifier(MirrorLayout.RESCUED) + "[" + HiveQl.literal(old.name()) + "]";
    }

    private static String rescued(MirrorLayout layout, Map<Integer, MirrorLayout.Slot> before, RowPacker initials) {
        List<String> entries = new ArrayList<>(List.of(initials.unpackRescued()));
        for (MirrorLayout.Slot slot : layout.slots()) {
            MirrorLayout.Slot old = before.get(slot.id());
            if (old != null && MirrorValues.mayRescue(slot)) {
                entries.add(FittedRow.rescuedEntry(slot.name(), rescuedValue(old)));
            }
        }
        return FittedRow.rescuedMapOf(entries);
    }
}
