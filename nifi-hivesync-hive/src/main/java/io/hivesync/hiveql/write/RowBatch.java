package io.hivesync.hiveql.write;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.Value;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Collects writes to one table that a single statement can do, with the same result as doing them in order. */
public final class RowBatch {
    private final RowWrite first;
    private final List<RowWrite> writes = new ArrayList<>();
    private final Set<List<Value>> deletedKeys = new HashSet<>();
    private List<TableColumn> columns = List.of();
    private long length;

    /** Takes writes that {@link #accepts} has passed, or any sublist of them. */
    public RowBatch(List<RowWrite> writes) {
        first = writes.get(0);
        writes.forEach(this::add);
    }

    /** Whether the write is of this batch's table, key and columns. */
    public boolean isShapedLike(RowWrite write) {
        return write.table.name().equals(first.table.name())
                && write.key.equals(first.key)
                && (write.sequence == null) == (first.sequence == null)
                && (columns.isEmpty() || write.columns.isEmpty() || write.columns.equals(columns));
    }

    /** Whether a write of this shape can join. If not, the batch must be written first. */
    public boolean accepts(RowWrite write, int longestLiteral) {
        if (write.appends()) {
            return PackedRows.fitsOneSubquery(length + write.length, longestLiteral);
        }
        // Folded into an update, a delete and an insert would keep the old values of the columns that it leaves out.
        return write.table.columnsBesides(write.columns).isEmpty()
                || write.rows.stream().noneMatch(row -> deletedKeys.contains(row.subList(0, write.key.size())));
    }

    public void add(RowWrite write) {
        writes.add(write);
        deletedKeys.addAll(write.deletedKeys);
        length += write.length;
        if (columns.isEmpty()) {
            columns = write.columns;
        }
    }

    /** Writes the batch. Appended rows go in one INSERT, so that all of them arrive or none. */
    public void write(HiveSession hive, TableCache tables) throws StoreException {
        if (first.appends()) {
            String insert = "INSERT INTO " + first.table.name().quoted() + " ("
                    + HiveQl.list(columns, TableColumn::quoted) + ")";
            for (String rows : appended(tables.longestLiteral(hive))) {
                hive.write(insert + " SELECT * FROM " + rows + " b", first.table.writeSettings());
            }
        } else {
            new Upsert(writes, columns).write(hive, tables);
        }
    }

    /** Whether the table has each of these appended rows, at least as often as the batch has it. */
    public boolean isInTable(HiveSession hive, TableCache tables) throws StoreException {
        String values = each(i -> "b.c" + i, ", ");
        for (String rows : appended(tables.longestLiteral(hive))) {
            String missing = "SELECT 1 FROM (SELECT " + values + ", COUNT(*) wanted FROM " + rows + " b GROUP BY "
                    + values + ") b LEFT JOIN (SELECT "
                    + each(i -> columns.get(i).quoted() + " c" + i, ", ") + ", 1 present FROM "
                    + first.table.name().quoted() + ") t ON " + each(i -> "t.c" + i + " <=> b.c" + i, " AND ")
                    + " GROUP BY " + values + ", b.wanted HAVING COUNT(t.present) < b.wanted LIMIT 1";
            if (!hive.query(missing).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private Iterable<String> appended(int longestLiteral) {
        PackedRows packed = new PackedRows(longestLiteral);
        writes.forEach(write -> write.rows.forEach(row -> packed.add(RowWrite.pack(columns, row))));
        return packed.subqueries(each(i -> columns.get(i).type().unpack(i) + " c" + i, ", "));
    }

    private String each(IntFunction<String> expression, String separator) {
        return IntStream.range(0, columns.size()).mapToObj(expression).collect(joining(separator));
    }
}
