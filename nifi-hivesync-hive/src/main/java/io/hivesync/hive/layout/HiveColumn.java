package io.hivesync.hive.layout;

import com.google.common.collect.Streams;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.TableDefinition;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source's column under the name and the type that a mirror gives it. */
public record HiveColumn(String name, HiveType type, Column column) {
    /** Returns a source's columns under the names that they have in a user's table, or would be added with. */
    public static List<HiveColumn> of(TableDefinition shape, UserTable table) {
        return of(shape, ColumnNaming.COMPACTABLE, column -> table.has(column.name()));
    }

    /**
     * Names the columns for a table that matches them by name. A column that the table has only under another naming keeps that
     * name.
     */
    public static List<HiveColumn> of(TableDefinition shape, ColumnNaming spelling, Predicate<HiveColumn> isInTable) {
        List<HiveColumn> named = new ArrayList<>(of(shape, spelling));
        for (ColumnNaming other : ColumnNaming.values()) {
            if (other != spelling && !named.stream().allMatch(isInTable)) {
                List<HiveColumn> others = of(shape, other);
                IntStream.range(0, named.size())
                        .filter(place -> !isInTable.test(named.get(place)) && isInTable.test(others.get(place)))
                        .forEach(place -> named.set(place, others.get(place)));
            }
        }
        return named;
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
    public String declaration(String as, Comments comments) {
        return new MirrorLayout.Slot(column.id(), as, type.name(), column.comment(), column).declaration(comments);
    }
}
