package io.hivesync.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import java.time.ZoneId;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the shape of a table of shards. It has every column that any shard has had, in a type that holds the values of all. */
public final class ShardColumns {
    public static final Column SOURCE = new Column(
            0, Names.OWN_PREFIX + "source", ColumnType.TEXT, 0, 0, "The source table that this row is from", null);

    private static final Set<ColumnType> TIMES = Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);

    private final ZoneId zone;
    private final TableDefinition before;
    private final Map<String, Column> byName = new LinkedHashMap<>();
    private Placement placement;

    private ShardColumns(TableDefinition before, ZoneId zone) {
        this.zone = zone;
        this.before = before;
        this.placement = before.placement();
        before.columns().forEach(column -> byName.put(column.name(), column));
    }

    public static TableDefinition of(Collection<TableDefinition> shards, ZoneId zone) {
        String comment = shards.iterator().next().comment();
        return joined(new TableDefinition(0, List.of(), List.of(), true, comment), shards, zone);
    }

    /** Returns the table's next version, or the same definition if it already holds these shards. */
    public static TableDefinition joined(TableDefinition table, Collection<TableDefinition> shards, ZoneId zone) {
        ShardColumns next = new ShardColumns(table, zone);
        shards.forEach(next::add);
        return next.build();
    }

    /** Returns the names by which a shape's columns are matched. One that was read from the table has them already. */
    static List<String> namesOf(TableDefinition shape) {
        return shape.columns().contains(SOURCE)
                ? Lists.transform(shape.columns(), Column::name)
                : ColumnNaming.PLAIN.namesOf(shape);
    }

    private void add(TableDefinition shard) {
        Map<Integer, Integer> ids = new HashMap<>();
        Iterator<String> names = namesOf(shard).iterator();
        for (Column column : shard.columns()) {
            String name = names.next();
            if (column.equals(SOURCE)) {
                continue;
            }
            Column known = byName.get(name);
            Column merged = known == null
                    ? retyped(nextId(), name, column, column)
                    : retyped(known.id(), name, known, holdingBoth(known, column));
            byName.put(name, merged);
            ids.put(column.id(), merged.id());
        }
        byName.putIfAbsent(SOURCE.name(), SOURCE);
        Placement wanted = shard.placement();
        if (wanted.since() > placement.since()) {
            List<Placement.Partition> partitions = wanted.partitions().stream()
                    .map(one -> new Placement.Partition(one.name(), requireNonNull(ids.get(one.column())), one.unit()))
                    .toList();
            placement = new Placement(partitions, wanted.buckets(), wanted.since(), wanted.respells());
        }
    }

    private int nextId() {
        return byName.values().stream().mapToInt(Column::id).max().orElse(0) + 1;
    }

    private Column retyped(int id, String name, Column column, Column type) {
        Object initial = convert(column.initialValue(), column, type, zone);
        String printed = initial == null ? null : type.type().print(initial);
        return new Column(id, name, type.type(), type.precision(), type.scale(), column.comment(), printed);
    }

    // Rows are matched by their identity's text, so the key only says that there is one.
    private TableDefinition build() {
        List<Column> columns = List.copyOf(byName.values());
        List<Integer> key = List.of(columns.indexOf(SOURCE));
        return columns.equals(before.columns()) && placement.spreadsLike(before.placement())
                ? before
                : new TableDefinition(before.version() + 1, columns, key, true, before.comment(), placement, 0);
    }

    /** Returns a column whose type holds the values of both. Its name and id mean nothing. */
    private static Column holdingBoth(Column one, Column other) {
        if (one.holdsAllOf(other) || other.holdsAllOf(one)) {
            return one.holdsAllOf(other) ? one : other;
        }
        Set<ColumnType> types = EnumSet.of(one.type(), other.type());
        if (Stream.of(one, other).allMatch(column -> column.type() == ColumnType.DECIMAL || column.holdsIntegers())) {
            int scale = Math.max(one.scale(), other.scale());
            int precision = scale + Math.max(one.wholeDigits(), other.wholeDigits());
            return precision > Column.LONGEST_DECIMAL
                    ? Column.of(0, "", ColumnType.TEXT)
                    : new Column(0, "", ColumnType.DECIMAL, precision, scale, "", null);
        }
        if (EnumSet.of(ColumnType.FLOAT, ColumnType.DOUBLE).containsAll(types)) {
            return Column.of(0, "", ColumnType.DOUBLE);
        }
        ColumnType spelled = types.contains(ColumnType.BINARY) ? ColumnType.BINARY : ColumnType.TEXT;
        return Column.of(0, "", TIMES.containsAll(types) ? ColumnType.DATETIME : spelled);
    }

    /** Converts a shard's value to the type of the table's column. A narrower number stays as it is, as in any mirror. */
    public static @Nullable Object convert(@Nullable Object value, Column from, Column to, ZoneId zone) {
        if (value == null || from.type() == to.type()) {
            return value;
        }
        String text = from.type() == ColumnType.TIMESTAMP
                ? HiveTimes.inZone((String) value, zone.normalized())
                : value.toString();
        return switch (to.type()) {
            case TEXT -> text;
            case BINARY -> text.getBytes(UTF_8);
            case DATETIME -> from.type() == ColumnType.DATE ? text + " 00:00:00" : text;
            case DOUBLE -> ((Number) value).doubleValue();
            default -> value;
        };
    }

    /** Undoes {@link #convert} for a table in UTC. It returns null for a value that the shard's column cannot have had. */
    public static @Nullable Object convertBack(@Nullable Object value, Column from, Column to) {
        if (value == null || from.type() == to.type()) {
            return value;
        }
        String text = value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
        try {
            return switch (to.type()) {
                case TINYINT, SMALLINT, INT, BIGINT -> to.type().parse(RowKey.withoutEndZeros(text));
                case DATE -> text.replace(" 00:00:00", "");
                default -> to.type().parse(text);
            };
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
