package io.hivesync.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a foreign key has done to the rows of one table at one point of a transaction. The binlog does not list those rows, so
 * the sink finds them by their values. It is stored with its batch.
 *
 * <p>Only the first table of a cascade gets its values from capture. Each table below gets a cascade with no values, which waits
 * until the sink has worked out the rows of the table above.
 *
 * @param columns the ids of the foreign key's columns in this table
 * @param before the sequence of the table's next own change. Only older rows are affected.
 * @param order ranks the cascades of one transaction that have no own change between them. Equal ranks commute.
 * @param repair the sequence of the rows that were being read again at the time, or null. They may be newer than the cascade.
 * @param above the table whose rows give the values, or null if capture gave them
 * @param within the foreign keys of this table to itself, through which each delete goes on
 * @param below the foreign keys of other tables through which it goes on
 */
public record Cascade(
        Action action,
        List<Integer> columns,
        Sequence before,
        int order,
        @Nullable Sequence repair,
        @Nullable TableId above,
        List<SelfKey> within,
        List<Link> below,
        List<Value> values) {
    private static final int OVERHEAD_PER_CASCADE = 800;
    private static final int OVERHEAD_PER_PART = 80;

    /** What becomes of a row that holds one of the values. */
    public enum Action {
        DELETE,
        SET_NULL,
        UPDATE
    }

    /** A foreign key that refers to its own table, by the ids of the columns. */
    public record SelfKey(List<Integer> referenced, List<Integer> columns, Action onDelete) {}

    /**
     * A foreign key of another table that refers to this one.
     *
     * @param referenced the ids of the columns that it refers to
     * @param cascade what it does to the child, without values
     */
    public record Link(List<Integer> referenced, TableId child, Cascade cascade) {}

    /**
     * One parent row's values in the foreign key, as {@link #textsOf} gives them.
     *
     * @param now empty unless the action is an update
     */
    public record Value(List<String> old, List<@Nullable String> now) {
        public long characters() {
            return Stream.concat(old.stream(), now.stream())
                    .mapToLong(part -> 1L + (part == null ? 0 : part.length()))
                    .sum();
        }

        public long heapBytes() {
            return (long) OVERHEAD_PER_PART * (old.size() + now.size()) + 2 * characters();
        }
    }

    /** Returns whether a foreign key on this column can be followed by comparing texts. */
    public static boolean canMatch(Column column) {
        return column.holdsIntegers()
                || column.type() == ColumnType.TEXT
                || column.type() == ColumnType.BINARY
                || (column.type() == ColumnType.DECIMAL && column.precision() <= Column.LONGEST_DECIMAL);
    }

    /** Returns a printed value in the form that stays the same when its column is widened. */
    public static @Nullable String textOf(ColumnType type, @Nullable String printed) {
        return printed != null && type == ColumnType.DECIMAL ? RowKey.withoutEndZeros(printed) : printed;
    }

    /** Returns a row's values in the columns at these places. */
    public static List<@Nullable String> textsOf(TableDefinition table, List<Integer> places, Row row) {
        List<@Nullable String> texts = new ArrayList<>(places.size());
        for (int place : places) {
            ColumnType type = table.columns().get(place).type();
            Object value = row.get(place);
            texts.add(value == null ? null : textOf(type, type.print(value)));
        }
        return texts;
    }

    public Cascade with(List<Value> others) {
        return new Cascade(action, columns, before, order, repair, above, within, below, others);
    }

    public long transaction() {
        return before.transaction();
    }

    /** Returns an upper estimate of the heap that it holds. */
    public long heapBytes() {
        return OVERHEAD_PER_CASCADE
                + below.stream().mapToLong(link -> link.cascade().heapBytes()).sum()
                + values.stream().mapToLong(Value::heapBytes).sum();
    }
}
