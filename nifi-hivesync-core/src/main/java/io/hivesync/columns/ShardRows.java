package io.hivesync.columns;

import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the rows of one shard, in one of its shapes, to the shape of the table that holds all shards. */
public final class ShardRows {
    private static final int ABSENT = -1;

    private final TableDefinition shard;
    private final TableDefinition table;
    private final ZoneId zone;
    private final int[] places;

    public ShardRows(TableDefinition shard, TableDefinition table, ZoneId zone) {
        this.shard = shard;
        this.table = table;
        this.zone = zone;
        List<String> names = ShardColumns.namesOf(shard);
        this.places = table.columns().stream()
                .mapToInt(column -> names.indexOf(column.name()))
                .toArray();
    }

    /** Returns the table's definition as a merge of keyless shards must see it. */
    static TableDefinition withoutKey(TableDefinition table) {
        return new TableDefinition(
                table.version(), table.columns(), List.of(), true, table.comment(), table.placement(), 0);
    }

    /** Whether the table shows, for each column that the shard has added, the value that the shard gave its older rows. */
    boolean agreesOnAddedColumns() {
        return IntStream.range(0, places.length)
                .filter(place -> places[place] != ABSENT)
                .allMatch(place -> {
                    Column own = shard.columns().get(places[place]);
                    Column shared = table.columns().get(place);
                    Object initial = ShardColumns.convert(own.initialValue(), own, shared, zone);
                    return !shard.wasAdded(own)
                            || Objects.equals(
                                    initial == null ? null : shared.type().print(initial), shared.initial());
                });
    }

    /** Returns whether the shard has the table's column at this index. */
    public boolean has(int place) {
        return places[place] != ABSENT;
    }

    /** Returns the value of each of the table's columns. */
    public @Nullable Object[] valuesOf(Row row, String origin) {
        return new Values(row, origin).toArray();
    }

    MergePlan.Shaped convert(MergePlan.Shaped shaped, String origin) {
        Change change = shaped.change();
        Row row = new Row(new Values(change.row(), origin), null);
        return new MergePlan.Shaped(shaped.key(), table, new Change(change.operation(), change.sequence(), row));
    }

    /** Converts each value only when it is read, since a round holds many rows. */
    private final class Values extends AbstractList<@Nullable Object> {
        private final Row row;
        private final String origin;

        Values(Row row, String origin) {
            this.row = row;
            this.origin = origin;
        }

        @Override
        public int size() {
            return places.length;
        }

        @Override
        public @Nullable Object get(int place) {
            return valueAt(place, row::get);
        }

        @Override
        public @Nullable Object[] toArray() {
            @Nullable Object[] own = row.values().toArray();
            @Nullable Object[] values = new Object[places.length];
            Arrays.setAll(values, place -> valueAt(place, index -> own[index]));
            return values;
        }

        // A shard that lacks a column shows its default, so that nothing need be written when the shard adds it.
        private @Nullable Object valueAt(int place, IntFunction<@Nullable Object> own) {
            Column column = table.columns().get(place);
            if (places[place] == ABSENT) {
                return column.id() == ShardColumns.SOURCE.id() ? origin : column.initialValue();
            }
            return ShardColumns.convert(
                    own.apply(places[place]), shard.columns().get(places[place]), column, zone);
        }
    }
}
