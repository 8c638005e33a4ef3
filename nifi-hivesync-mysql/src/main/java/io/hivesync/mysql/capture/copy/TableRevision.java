package io.hivesync.mysql.capture.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.tables.TrackedTable;

/** A table as it was when something was to be read of it. */
public record TableRevision(TrackedTable table, TableName name, int revision) {
    public TableRevision(TrackedTable table) {
        this(table, table.name(), table.revision());
    }

    /** False once a statement has touched the table, and what was read must be thrown away. */
    public boolean stillHolds() {
        return table.revision() == revision;
    }
}
