package io.hivesync.hive.layout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.model.Column;
import io.hivesync.model.Names;
import io.hivesync.model.PartitionNaming;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.model.Placement;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.PartitionLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a mirror table as they lie in its files.
 *
 * @param dropped the columns that the source no longer has
 * @param order the column id at each position, HiveSync's own columns included
 * @param spelling how the columns are named, which is stricter for a new table than for one that version 1.0.0 made
 * @param remains what is to become of each dropped column's values, by its id. Version 1.0.0 stored none, and the values of the
 *     columns that it dropped stay.
 * @param partitionValues null in place of {@link PartitionSpelling#FIRST}, as version 1.0.0 stored it
 */
public record MirrorLayout(
        TableDefinition table,
        List<Column> dropped,
        List<Integer> order,
        ColumnNaming spelling,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Remains> remains,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PartitionSpelling partitionValues) {
    /** What a dropped column holds. Table properties store the constants' names. */
    public enum Remains {
        /** It has its last values, which are to move to the housekeeping database. */
        TO_MOVE,
        /** It has values that are kept elsewhere. */
        TO_CLEAR,
        /** It is empty, and takes no values. */
        NONE
    }

    public static final String RESCUED = TableColumn.RESCUED;
    public static final String SEQUENCE = TableColumn.SEQUENCE;
    public static final String KEY = Names.KEY;

    private static final String DROPPED_PREFIX = Names.OWN_PREFIX + "dropped_";
    private static final int NO_ID = Integer.MIN_VALUE;
    private static final List<Slot> OWN = List.of(
            new Slot(-1, RESCUED, "MAP<STRING,STRING>", "Values that their column cannot hold", null),
            new Slot(-2, SEQUENCE, "STRING", "The change that wrote this row", null),
            new Slot(-3, KEY, "STRING", "The identity of this row in the source", null));

    public MirrorLayout {
        // Version 1.0.0 stored none.
        spelling = Objects.requireNonNullElse(spelling, ColumnNaming.PLAIN);
        remains = ImmutableSortedMap.copyOf(Objects.requireNonNullElse(remains, Map.of()));
    }

    /**
     * One column in Hive.
     *
     * @param column null for HiveSync's own
     */
    public record Slot(
            int id,
            String name,
            String type,
            String comment,
            @Nullable Column column) {
        public Slot named(String other) {
            return new Slot(id, other, type, comment, column);
        }

        public boolean isDropped() {
            return name.startsWith(DROPPED_PREFIX);
        }

        public TableColumn asColumn() {
            return new TableColumn(name, HiveType.of(type), false);
        }

        public String quoted() {
            return HiveQl.identifier(name);
        }

        public String declaration(Comments comments) {
            return quoted() + " " + type + HiveQl.comment(comments.ofColumn(comment));
        }
    }

    /** Returns the layout of a new table whose source has had these shapes, oldest first. */
    public static MirrorLayout of(List<TableDefinition> definitions) {
        return new MirrorLayout(definitions.get(0), List.of(), List.of(), ColumnNaming.COMPACTABLE, Map.of(), null)
                .following(definitions)
                .tidied();
    }

    /** Returns the layout after each newer shape has been applied. No column moves, and new ones come last. */
    public MirrorLayout following(List<TableDefinition> definitions) {
        MirrorLayout layout = this;
        for (TableDefinition next : definitions) {
            layout = next.version() > layout.table.version() ? layout.following(next) : layout;
        }
        return layout;
    }

    private MirrorLayout following(TableDefinition next) {
        Set<Integer> kept = next.places().keySet();
        List<Column> gone = table.columns().stream()
                .filter(column -> !kept.contains(column.id()))
                .toList();
        Map<Integer, Remains> all = new HashMap<>(remains);
        gone.forEach(column -> all.put(column.id(), Remains.TO_MOVE));
        return new MirrorLayout(
                next,
                Stream.concat(dropped.stream(), gone.stream()).toList(),
                Stream.concat(order.stream(), kept.stream().sorted()).distinct().toList(),
                meets(ColumnNaming.COMPACTABLE) ? Comparators.max(spelling, ColumnNaming.COMPACTABLE) : spelling,
                all,
                partitionValues);
    }

    /** Orders the columns as the source does, followed by HiveSync's own and then by the dropped ones that have values. */
    public MirrorLayout tidied() {
        List<Integer> tidy = new ArrayList<>();
        table.columns().forEach(column -> tidy.add(column.id()));
        OWN.subList(0, hasKeyColumn() ? 3 : 2).forEach(slot -> tidy.add(slot.id()));
        List<Column> filled =
                dropped.stream().filter(column -> !isEmptied(column.id())).toList();
        filled.forEach(column -> tidy.add(column.id()));
        return new MirrorLayout(
                table,
                filled,
                tidy,
                spelling,
                Maps.filterValues(remains, what -> what != Remains.NONE),
                partitionValues);
    }

    public boolean isEmptied(int id) {
        return remains.get(id) == Remains.NONE;
    }

    /** Returns the dropped columns that are still to be emptied, but for those to which rows of these shapes bring values. */
    public List<Slot> lingering(List<TableDefinition> coming) {
        return remains.keySet().stream()
                .filter(id -> !isEmptied(id)
                        && coming.stream().noneMatch(shape -> shape.places().containsKey(id)))
                .map(this::slot)
                .toList();
    }

    /** Returns the layout once these dropped columns are empty. */
    public MirrorLayout emptied(List<Slot> slots) {
        Map<Integer, Remains> all = new HashMap<>(remains);
        slots.forEach(slot -> all.put(slot.id(), Remains.NONE));
        return new MirrorLayout(table, dropped, order, spelling, all, partitionValues);
    }

    public List<Slot> slots() {
        Map<Integer, Slot> byId = new HashMap<>();
        OWN.forEach(slot -> byId.put(slot.id(), slot));
        Iterator<String> names = spelling.namesOf(table).iterator();
        table.columns().forEach(column -> byId.put(column.id(), slot(column, names.next())));
        for (Column column : dropped) {
            String name = DROPPED_PREFIX + spelling.partOfName(column.name()) + "_" + column.id();
            // No shape has a column with this id, so a late row brings no value for an emptied column.
            Column taken = isEmptied(column.id()) ? column.withId(NO_ID) : column;
            byId.put(column.id(), new Slot(column.id(), name, typeOf(column), column.comment(), taken));
        }
        return order.stream().map(id -> requireNonNull(byId.get(id))).toList();
    }

    /** Returns the source's columns, the dropped ones included. */
    public Stream<Column> columns() {
        return Stream.concat(table.columns().stream(), dropped.stream());
    }

    public Stream<String> names() {
        return slots().stream().map(Slot::name);
    }

    /** Returns this layout with its columns named by other rules. */
    public MirrorLayout spelled(ColumnNaming other) {
        return new MirrorLayout(table, dropped, order, other, remains, partitionValues);
    }

    /** Whether the columns' names follow these rules or stricter ones. */
    public boolean meets(ColumnNaming needed) {
        return spelling.compareTo(needed) >= 0 || slots().equals(spelled(needed).slots());
    }

    /** Finds a column of a table of shards by its {@link ColumnNaming#PLAIN} name. */
    public Slot slotOfShards(String name) {
        Column found = Iterables.find(table.columns(), column -> column.name().equals(name));
        return slot(requireNonNull(found).id());
    }

    public Slot slot(int id) {
        return slots().get(order.indexOf(id));
    }

    /** Returns the partition columns, which follow the slots and are in no file. */
    public List<Placement.Partition> partitions() {
        return table.placement().partitions();
    }

    public PartitionSpelling partitionSpelling() {
        return Objects.requireNonNullElse(partitionValues, PartitionSpelling.FIRST);
    }

    public MirrorLayout withPartitions(PartitionSpelling other) {
        return new MirrorLayout(
                table, dropped, order, spelling, remains, other == PartitionSpelling.FIRST ? null : other);
    }

    public boolean hasTextPartitions() {
        return partitions().stream().anyMatch(partition -> partition.followsText(table));
    }

    /** Returns the rule for each of the {@link #partitions}. */
    public List<PartitionNaming> partitionNamings() {
        return partitions().stream()
                .map(one -> one.followsText(table)
                        ? partitionSpelling().of(one.name(), partitions().size())
                        : PartitionNaming.of(one.unit()))
                .toList();
    }

    public String comment() {
        return partitionSpelling().commentOf(table);
    }

    public boolean hasPartitions() {
        return !partitions().isEmpty();
    }

    public int buckets() {
        return table.placement().buckets();
    }

    /** Returns the columns that decide a row's bucket. No update changes them. */
    public List<Slot> bucketSlots() {
        return hasKeyColumn() ? List.of(OWN.get(2)) : key();
    }

    /** Returns the PARTITION clause of an INSERT, which is empty for a table without partitions. */
    public String partitionClause() {
        return partitions().isEmpty() ? "" : " PARTITION " + partitionList("");
    }

    private String partitionList(String type) {
        return "(" + HiveQl.list(partitions(), partition -> HiveQl.identifier(partition.name()) + type) + ")";
    }

    /** Returns the session settings that a write to this table needs. */
    public Map<String, String> writeSettings() {
        Map<String, String> settings = new HashMap<>(SessionSettings.IMPATIENT);
        if (!partitions().isEmpty()) {
            // Years, months, days and hours are spelled in ASCII.
            if (partitions().stream().anyMatch(partition -> partition.unit() == Placement.Unit.VALUE)) {
                settings.putAll(SessionSettings.UNVECTORIZED);
            }
            String most = Integer.toString(2 * PartitionLimit.MOST);
            settings.put("hive.exec.dynamic.partition.mode", "nonstrict");
            settings.put("hive.exec.max.dynamic.partitions", most);
            settings.put("hive.exec.max.dynamic.partitions.pernode", most);
        }
        return settings;
    }

    /** Returns the position of the column with this name in Hive, or -1. */
    public int placeOf(String name) {
        return slots().stream().map(Slot::name).toList().indexOf(name);
    }

    public List<Slot> key() {
        List<Slot> slots = slots();
        return table.keyColumns().stream()
                .map(column -> slots.get(order.indexOf(column.id())))
                .toList();
    }

    private static Slot slot(Column column, String name) {
        return new Slot(column.id(), name, typeOf(column), column.comment(), column);
    }

    /** Whether rows are matched by {@link #KEY}. */
    public boolean hasKeyColumn() {
        return table.needsKeyColumn();
    }

    private static String typeOf(Column column) {
        return switch (column.type()) {
            case DECIMAL ->
                column.precision() <= Column.LONGEST_DECIMAL
                        ? "DECIMAL(" + column.precision() + "," + column.scale() + ")"
                        : "STRING";
            case TEXT -> "STRING";
            case DATETIME -> "TIMESTAMP";
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, BINARY, DATE, TIMESTAMP ->
                column.type().name();
        };
    }

    /** Returns what follows the table's name in CREATE TABLE. An empty location leaves the folder to Hive. */
    public String definition(Dialect dialect, Comments comments, String location, Map<String, String> properties) {
        return "(" + HiveQl.list(slots(), slot -> slot.declaration(comments)) + ")"
                + HiveQl.comment(comments.ofTable(comment()))
                + (partitions().isEmpty() ? "" : " PARTITIONED BY " + partitionList(" STRING"))
                + dialect.storage(bucketSlots().stream().map(Slot::name).toList(), buckets(), location, properties);
    }
}
