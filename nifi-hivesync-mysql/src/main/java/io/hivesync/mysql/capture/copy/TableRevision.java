package io.hivesync.mysql.capture.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.tables.TrackedTable;

/** A table as it was when a background read of it was planned. */
record TableRevision(TrackedTable table, TableName name, int revision) {
    TableRevision(TrackedTable table) {
        this(table, table.name(), table.revision());
    }

    /** Returns false once a statement has touched the table, so that what was read must be thrown away. */
    boolean isCurrent() {
        return table.revision() == revision;
    }
}
