package io.hivesync.hiveql.write;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Appends rows with one INSERT, so that all of them arrive or none. */
final class Append {
    private final UserTable table;
    private final List<TableColumn> columns;
    private final PackedRows packed;

    Append(List<RowWrite> writes, int longestLiteral) {
        table = writes.get(0).table;
        columns = writes.get(0).columns;
        packed = new PackedRows(longestLiteral);
        writes.forEach(write -> write.rows.forEach(row -> packed.add(RowWrite.pack(columns, row))));
    }

    void write(HiveSession hive) throws StoreException {
        for (String rows : subqueries()) {
            hive.write(
                    "INSERT INTO " + table.name().quoted() + " ("
                            + each(i -> columns.get(i).quoted(), ", ") + ") SELECT * FROM " + rows + " b",
                    table.writeSettings());
        }
    }

    boolean isInTable(HiveSession hive) throws StoreException {
        String values = each(i -> "b.c" + i, ", ");
        for (String rows : subqueries()) {
            String missing = "SELECT 1 FROM (SELECT " + values + ", COUNT(*) wanted FROM " + rows + " b GROUP BY "
                    + values + ") b LEFT JOIN (SELECT "
                    + each(i -> columns.get(i).quoted() + " c" + i, ", ")
                    + ", 1 present FROM " + table.name().quoted() + ") t ON "
                    + each(i -> "t.c" + i + " <=> b.c" + i, " AND ")
                    + " GROUP BY " + values + ", b.wanted HAVING COUNT(t.present) < b.wanted LIMIT 1";
            if (!hive.query(missing).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private Iterable<String> subqueries() {
        return packed.subqueries(each(i -> columns.get(i).type().unpack(i) + " c" + i, ", "));
    }

    private String each(IntFunction<String> expression, String separator) {
        return IntStream.range(0, columns.size()).mapToObj(expression).collect(joining(separator));
    }
}
