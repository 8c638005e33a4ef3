package io.hivesync.hive.layout;

import static java.util.Objects.requireNonNull;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A source's column under the name and the type that a mirror gives it. */
public record HiveColumn(String name, HiveType type, Column column) {
    /** Returns a source's columns under the names that they have in a user's table, or would be added with. */
    public static List<HiveColumn> of(TableDefinition shape, UserTable table) {
        return of(
                shape,
                ColumnNaming.COMPACTABLE,
                column -> table.find(column.name()).isPresent());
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
        Map<Integer, MirrorLayout.Slot> slots = new HashMap<>();
        MirrorLayout.of(List.of(shape)).spelled(spelling).slots().forEach(slot -> slots.put(slot.id(), slot));
        return shape.columns().stream()
                .map(column -> {
                    MirrorLayout.Slot slot = requireNonNull(slots.get(column.id()));
                    return new HiveColumn(slot.name(), HiveType.of(slot.type()), column);
                })
                .toList();
    }

    /** Converts a value of the source, and moves a TIMESTAMP to the zone. */
    public Value valueOf(@Nullable Object value, ZoneId zone) {
        return HiveType.valueOf(
                column,
                value != null && column.type() == ColumnType.TIMESTAMP
                        ? HiveTimes.inZone((String) value, zone)
                        : value);
    }

    /** Returns the column's declaration for CREATE TABLE, under the given name. */
    public String declaration(String as) {
        return new MirrorLayout.Slot(column.id(), as, type.name(), HiveQl.columnComment(column.comment()), column)
                .declaration();
    }
}
