package io.hivesync.hive.acid;

import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockType;

/** Says what a transaction does to a table, which decides the lock that it takes. */
public enum TableAccess {
    /** Reads rows and seldom adds any. It keeps out only what would move or drop the table. */
    READ,
    /** Adds rows to a housekeeping table, which nobody alters. It waits for no other writer. */
    NOTE,
    /** Adds rows, and keeps out ALTER TABLE. */
    APPEND,
    /** Replaces rows, as the table's only such writer. */
    CHANGE;

    // Hive 3 has no EXCL_WRITE. There SHARED_WRITE admits one writer, and each ALTER TABLE waits for readers too.
    LockType lock(boolean hive4) {
        return switch (this) {
            case READ, NOTE -> LockType.SHARED_READ;
            case APPEND -> hive4 ? LockType.SHARED_WRITE : LockType.SHARED_READ;
            case CHANGE -> hive4 ? LockType.EXCL_WRITE : LockType.SHARED_WRITE;
        };
    }

    /** A MERGE that waited for the lock takes a new snapshot only if the writer before it recorded an update. */
    DataOperationType operation() {
        return switch (this) {
            case READ, NOTE, APPEND -> DataOperationType.INSERT;
            case CHANGE -> DataOperationType.UPDATE;
        };
    }
}
