package io.hivesync.mysql.capture.follow;

import io.hivesync.model.Operation;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import java.sql.SQLException;

/** Has tables copied again when they changed in ways for which the binlog holds no rows. */
final class UnloggedChanges {
    private final TrackedTables tables;
    private final CascadeFollower cascades;

    UnloggedChanges(TrackedTables tables, CascadeFollower cascades) {
        this.tables = tables;
        this.cascades = cascades;
    }

    /** Any of its rows may have changed. */
    void written(TableName table, String how) throws SQLException {
        tables.copyAgain(table, how);
        mayHaveCascaded(table);
    }

    // Its triggers ran unlogged too, and these grants cannot see them, so the whole database is in doubt.
    void writtenByStatement(TableName name) throws SQLException {
        if (name.table().isEmpty() || tables.includes(name)) {
            for (TrackedTable table : tables.inDatabase(name.database())) {
                written(table.name(), "its database was written to in statement format");
            }
        }
        mayHaveCascaded(name);
    }

    private void mayHaveCascaded(TableName parent) throws SQLException {
        cascades.unread(parent, Operation.DELETE);
        cascades.unread(parent, Operation.UPDATE);
    }
}
