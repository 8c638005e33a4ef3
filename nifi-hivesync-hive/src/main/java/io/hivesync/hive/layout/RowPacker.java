package io.hivesync.hive.layout;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.HiveType;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Packs changes of any shape for some of a mirror table's columns, and gives the expressions that unpack them. */
public final class RowPacker {
    private static final int FIRST_COLUMN = 2;

    private final List<MirrorLayout.Slot> slots;
    private final MirrorValues values;

    /** Takes slots of the source's columns, and none of HiveSync's own. */
    public RowPacker(List<MirrorLayout.Slot> slots, ZoneId zone, Dialect dialect) {
        this.slots = slots;

        this.values = new MirrorValues(slots, zone, dialect);
    }

    /** Packs the layout's present columns, and the dropped ones that any of these shapes still has. */
    public static RowPacker of(MirrorLayout layout, List<TableDefinition> definitions, ZoneId zone, Dialect dialect) {
        Set<Integer> ids = new HashSet<>(layout.table().places().keySet());
        definitions.forEach(definition -> ids.addAll(definition.places().keySet()));
        return new RowPacker(
                layout.slots().stream().filter(slot -> ids.contains(slot.id())).toList(), zone, dialect);
    }

    public List<MirrorLayout.Slot> slots() {
        return slots;
    }

    public PackedRows.Fields pack(MergePlan.Shaped shaped) {
        return pack(
                new PackedRows.Fields()
                        .plain(shaped.key())
                        .plain(shaped.change().sequence().toString()),
                values.of(shaped));
    }

    /** Packs a row that was written before any of these columns was added. */
    public PackedRows.Fields packInitials() {
        return pack(new PackedRows.Fields().plain(null).plain(null), values.initials());
    }

    private static PackedRows.Fields pack(PackedRows.Fields fields, FittedRow row) {
        return row.pack(fields).text(row.rescuedText());
    }

    /** Returns the select list {@code row_key, seq, <alias>, ..., rescued}. */
    public String columns() {
        return IntStream.range(0, slots.size())
                .mapToObj(column -> unpack(column) + " " + alias(slots.get(column)))
                .collect(joining(
                        ", ",
                        PackedRows.field(0) + " row_key, " + PackedRows.field(1) + " seq, ",
                        ", " + unpackRescued() + " rescued"));
    }

    /** Returns an alias that no column can have, so that it needs no qualifier. Each name in a MERGE adds much to its compile time. */
    public static String alias(MirrorLayout.Slot slot) {
        return HiveQl.identifier(Names.OWN_PREFIX + slot.id());
    }

    public String unpack(int column) {
        return HiveType.of(slots.get(column).type()).unpack(FIRST_COLUMN + column);
    }

    /** Returns the expression for the rescued values, as text of the form {@code name:value,...}. */
    public String unpackRescued() {
        return PackedRows.text(FIRST_COLUMN + slots.size());
    }
}
