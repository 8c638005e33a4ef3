package io.hivesync.hive.types;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One row's values for some columns of a Hive table. Mirrors, change logs and adopted tables all build these, and then write them
 * either into a statement with {@link #pack} or into ORC's vectors. A cell is a value of the source, or that value's text.
 *
 * <p>A date or time that Hive cannot hold, such as {@code 0000-00-00}, is rescued: its cell becomes NULL, and its text is kept under
 * the column's name for {@link TableColumn#RESCUED}.
 */
public final class FittedRow {
    private final List<TableColumn> columns;
    private final ZoneId zone;
    private final Predicate<String> holdsTime;
    private final @Nullable Object[] cells;
    private final Map<String, String> rescued = new LinkedHashMap<>();

    /**
     * @param zone the zone in which the table keeps the source's TIMESTAMP values
     * @param holdsTime whether the table's files give back a date or a time unchanged
     */
    public FittedRow(List<TableColumn> columns, ZoneId zone, Predicate<String> holdsTime) {
        this.columns = columns;
        this.zone = zone;
        this.holdsTime = holdsTime;
        this.cells = new Object[columns.size()];
    }

    /** Sets a cell from a value of the source. It moves a TIMESTAMP to the table's zone, and rescues what the column cannot hold. */
    public void setFromSource(int place, ColumnType type, @Nullable Object value) {
        cells[place] = value != null && type == ColumnType.TIMESTAMP ? HiveTimes.inZone((String) value, zone) : value;
        if (cells[place] instanceof String text && columns.get(place).type().isTime() && !holdsTime.test(text)) {
            rescue(place);
        }
    }

    public void rescue(int place) {
        rescued.put(columns.get(place).name(), String.valueOf(cells[place]));
        cells[place] = null;
    }

    public void set(int place, @Nullable Object cell) {
        cells[place] = cell;
    }

    public @Nullable Object get(int place) {
        return cells[place];
    }

    public List<@Nullable Object> values() {
        return Arrays.asList(cells);
    }

    /** Returns the text of each rescued value by its column's name. */
    public Map<String, String> rescued() {
        return rescued;
    }

    /** Returns the rescued values as {@code name:value,...}, or null if there are none. */
    public @Nullable String rescuedText() {
        return rescued.isEmpty() ? null : HiveType.mapText(rescued);
    }

    /** Appends the cells to a packed row. {@link HiveType#unpack} gives the expressions that read them back. */
    public PackedRows.Fields pack(PackedRows.Fields fields) {
        return pack(columns, values(), fields);
    }

    /** Appends any cells to a packed row. Columns beyond the last cell are NULL. */
    public static PackedRows.Fields pack(
            List<TableColumn> columns, List<? extends @Nullable Object> cells, PackedRows.Fields fields) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).type().pack(i < cells.size() ? cells.get(i) : null, fields);
        }
        return fields;
    }

    /** Returns the HiveQL that turns an expression for {@link #rescuedText} into a map. */
    public static String rescuedMap(String text) {
        return "IF(" + text + " IS NULL, NULL, str_to_map(" + text + ", ',', ':'))";
    }

    /** Returns the HiveQL for one {@code name:value} entry, which is NULL where the value is. */
    public static String rescuedEntry(String column, String value) {
        return "concat(" + HiveQl.literal(column + ":") + ", " + value + ")";
    }

    /** Returns the HiveQL for a map of those entries that are not NULL. It gives NULL in place of an empty map. */
    public static String rescuedMapOf(List<String> entries) {
        String text = "concat_ws(',', " + String.join(", ", entries) + ")";
        return "IF(" + text + " = '', NULL, str_to_map(" + text + ", ',', ':'))";
    }
}
