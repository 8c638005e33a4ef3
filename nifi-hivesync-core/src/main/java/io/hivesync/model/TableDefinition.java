package io.hivesync.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A table's shape.
 *
 * @param version rises with each change of shape under one {@link TableId}
 * @param key indexes into {@code columns}; empty where the table has no key and so is a multiset
 * @param keyBytes whether rows carry {@link Row#keyBytes()}
 * @param firstAdded the id from which columns were added during this generation; 0 where its target {@link Target#ownsTable}
 * @param excluded the lower-case names of the source columns that Table Rules excluded when this version began, also of those
 *     that the source does not have
 */
public record TableDefinition(
        int version,
        List<Column> columns,
        List<Integer> key,
        boolean keyBytes,
        String comment,
        Placement placement,
        int firstAdded,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> excluded) {
    /** A batch has this definition if it only repeats that its table was dropped. */
    public static final TableDefinition NONE = new TableDefinition(0, List.of(), List.of(), false, "");

    public TableDefinition {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        // An empty list is not stored.
        excluded = List.copyOf(Objects.requireNonNullElse(excluded, List.of()));
        for (int column : key) {
            Objects.checkIndex(column, columns.size());
        }
    }

    /** Makes the definition of a table of which no rule excludes a column. */
    public TableDefinition(
            int version,
            List<Column> columns,
            List<Integer> key,
            boolean keyBytes,
            String comment,
            Placement placement,
            int firstAdded) {
        this(version, columns, key, keyBytes, comment, placement, firstAdded, List.of());
    }

    /** Makes the definition of a table that no rule applies to. */
    public TableDefinition(int version, List<Column> columns, List<Integer> key, boolean keyBytes, String comment) {
        this(version, columns, key, keyBytes, comment, Placement.NONE, 0);
    }

    /** Returns a table's first version. */
    public static TableDefinition of(List<Column> columns, List<Integer> key) {
        return new TableDefinition(1, columns, key, false, "");
    }

    public boolean hasKey() {
        return !key.isEmpty();
    }

    /** Returns whether Table Rules exclude the source column of this name, so that its values must be kept nowhere. */
    public boolean excludes(String columnName) {
        return excluded.stream().anyMatch(name -> Names.areOfOneColumn(name, columnName));
    }

    public boolean hasTimestamps() {
        return columns.stream().anyMatch(column -> column.type() == ColumnType.TIMESTAMP);
    }

    /** Returns whether this generation has had rows without the column. */
    public boolean wasAdded(Column column) {
        return firstAdded > 0 && column.id() >= firstAdded;
    }

    /** Returns the index of each column, by its id. */
    public Map<Integer, Integer> places() {
        Map<Integer, Integer> places = new HashMap<>();
        columns.forEach(column -> places.put(column.id(), places.size()));
        return places;
    }

    /**
     * Returns whether rows of an earlier shape keep their values and their {@link RowKey} in this one. A row without a key is known
     * by all its values, so such a table cannot lose a column.
     */
    public boolean canFollow(TableDefinition earlier) {
        Map<Integer, Integer> places = places();
        return keyIds().equals(earlier.keyIds())
                && keyBytes == earlier.keyBytes
                && earlier.columns.stream().allMatch(old -> {
                    Integer place = places.get(old.id());
                    return place == null ? hasKey() : columns.get(place).holdsAllOf(old);
                });
    }

    /**
     * Returns whether a mirror must store each row's {@link RowKey}. Only integers, decimals and text can be matched directly,
     * since other values may be rescued to NULL or compare inexactly.
     */
    public boolean needsKeyColumn() {
        return !hasKey()
                || keyBytes
                || !keyColumns().stream()
                        .allMatch(column -> column.holdsIntegers()
                                || column.type() == ColumnType.DECIMAL
                                || column.type() == ColumnType.TEXT);
    }

    public List<Column> keyColumns() {
        return key.stream().map(columns::get).toList();
    }

    private List<Integer> keyIds() {
        return keyColumns().stream().map(Column::id).toList();
    }

    /** Returns the indexes of the columns that identify a row: its key, or all of them if it has none. */
    public List<Integer> identityColumns() {
        return hasKey() ? key : allColumns();
    }

    /** Returns the shape of a table that keeps some of the columns. It has no key unless they include all of the key's. */
    public TableDefinition narrowedTo(List<Column> kept) {
        List<Integer> places = kept.containsAll(keyColumns())
                ? keyColumns().stream().map(kept::indexOf).toList()
                : List.of();
        return new TableDefinition(version, kept, places, keyBytes, comment);
    }

    public List<Integer> allColumns() {
        return IntStream.range(0, columns.size()).boxed().toList();
    }
}
