package io.hivesync.hiveql.write;

import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the rows that one statement writes or deletes. Every value is known to fit its column. */
public final class RowWrite implements StatementPlan {
    final UserTable table;

    /** The key is empty if rows are appended. */
    final List<TableColumn> key;

    /** The key's columns come first, then the others that the statement names. A DELETE has none. */
    final List<TableColumn> columns;

    final List<List<Value>> deletedKeys;
    final List<List<Value>> rows;
    final @Nullable ChangeOrder sequence;

    /** This is the length of the packed rows with their separators. */
    final long length;

    RowWrite(
            UserTable table,
            List<TableColumn> key,
            List<TableColumn> columns,
            List<List<Value>> deletedKeys,
            List<List<Value>> rows,
            @Nullable ChangeOrder sequence) {
        this.table = table;
        this.key = key;
        this.columns = columns;
        this.deletedKeys = deletedKeys;
        this.rows = rows;
        this.sequence = sequence;
        this.length =
                rows.stream().mapToLong(row -> pack(columns, row).length() + 1L).sum();
    }

    /** Whether a second run would add the rows again. */
    public boolean appends() {
        return key.isEmpty();
    }

    /** Whether the two give the same result in either order. */
    public boolean commutesWith(RowWrite other) {
        return !table.name().equals(other.table.name()) || (appends() && other.appends());
    }

    static PackedRows.Fields pack(List<TableColumn> columns, List<Value> row) {
        return FittedRow.pack(columns, row.stream().map(Value::cell).toList(), new PackedRows.Fields());
    }
}
