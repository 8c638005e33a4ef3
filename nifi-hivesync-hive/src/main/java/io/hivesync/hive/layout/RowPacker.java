package io.hivesync.hive.layout;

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
import org.jspecify.annotations.Nullable;

/** Packs changes of any shape for some of a mirror table's columns, and gives the expressions that unpack them. */
public record RowPacker(List<MirrorLayout.Slot> slots, MirrorValues values) {
    private static final int FIRST_COLUMN = 2;

    /** Takes slots of the source's columns, and none of HiveSync's own. */
    public RowPacker(List<MirrorLayout.Slot> slots, ZoneId zone, Dialect dialect) {
        this(slots, new MirrorValues(slots, zone, dialect));
    }

    /** Packs the layout's present columns, and the dropped ones that any of these shapes still has. */
    public static RowPacker of(MirrorLayout layout, List<TableDefinition> definitions, ZoneId zone, Dialect dialect) {
        Set<Integer> ids = new HashSet<>(layout.table().places().keySet());
        definitions.forEach(definition -> ids.addAll(definition.places().keySet()));
        return new RowPacker(
                layout.slots().stream().filter(slot -> ids.contains(slot.id())).toList(), zone, dialect);
    }

    public PackedRows.Fields pack(MergePlan.Shaped shaped) {
        return pack(shaped.key(), shaped.change().sequence().toString(), values.of(shaped));
    }

    /** Packs a row that was written before any of these columns was added. */
    public PackedRows.Fields packInitials() {
        return pack(null, null, values.initials());
    }

    private static PackedRows.Fields pack(@Nullable String key, @Nullable String sequence, FittedRow row) {
        return row.pack(new PackedRows.Fields().plain(key).plain(sequence)).text(row.rescuedText());
    }

    /** Returns the select list {@code row_key, seq, <alias>, ..., rescued}. */
    public String columns() {
        return PackedRows.field(0) + " row_key, " + PackedRows.field(1) + " seq, "
                + HiveQl.list(slots.size(), column -> unpack(column) + " " + alias(slots.get(column))) + ", "
                + unpackRescued() + " rescued";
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
