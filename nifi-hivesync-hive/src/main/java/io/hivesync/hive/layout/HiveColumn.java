package io.hivesync.hive.layout;

import com.google.common.collect.Streams;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.types.ColumnNaming;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.TableDefinition;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A source's column under the name and the type that a mirror gives it. */
public record HiveColumn(String name, HiveType type, Column column) {
    /** Returns a source's columns under the names that they have in a user's table, or would be added with. */
    public static List<HiveColumn> of(TableDefinition shape, UserTable table) {
        return of(shape, ColumnNaming.COMPACTABLE, column -> table.has(column.name()));
    }

    /** Names the columns for a table that matches them by name. A column that the table has only under its plain name keeps that name. */
    public static List<HiveColumn> of(TableDefinition shape, ColumnNaming spelling, Predicate<HiveColumn> isInTable) {
        return Streams.zip(
                        of(shape, spelling).stream(),
                        of(shape, ColumnNaming.PLAIN).stream(),
                        (repaired, plain) -> !isInTable.test(repaired) && isInTable.test(plain) ? plain : repaired)
                .toList();
    }

    /** Returns the columns in the source's order. */
    public static List<HiveColumn> of(TableDefinition shape, ColumnNaming spelling) {
        // A new layout begins with the source's columns, in their order.
        List<MirrorLayout.Slot> slots =
                MirrorLayout.of(List.of(shape)).spelled(spelling).slots();
        return Streams.zip(
                        shape.columns().stream(),
                        slots.stream(),
                        (column, slot) -> new HiveColumn(slot.name(), HiveType.of(slot.type()), column))
                .toList();
    }

    /** Converts a value of the source, and moves a TIMESTAMP to the zone. */
    public Value valueOf(@Nullable Object value, ZoneId zone) {
        boolean moves = column.type() == ColumnType.TIMESTAMP;
        return HiveType.valueOf(column, value != null && moves ? HiveTimes.inZone((String) value, zone) : value);
    }

    /** Returns the column's declaration for CREATE TABLE, under the given name. */
    public String declaration(String as) {
        return new MirrorLayout.Slot(column.id(), as, type.name(), HiveQl.columnComment(column.comment()), column)
                .declaration();
    }
}
