package io.hivesync.hiveql.write;

import io.hivesync.hive.adopt.ExistingMirror;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Sequence;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.util.List;

/** Says how a statement reaches Hive. */
public sealed interface StatementPlan permits RowWrite, StatementPlan.Truncation, StatementPlan.Alone {
    /** The statement runs by itself, with its parameters bound. */
    record Alone(String sql) implements StatementPlan {}

    /**
     * A TRUNCATE that has a sequence. It removes the rows from before it, also those that arrive later, and keeps the rows from after
     * it that have already arrived. It can be repeated.
     */
    record Truncation(UserTable table, Sequence sequence) implements StatementPlan {
        public void write(HiveSession hive, TableCache tables) throws StoreException {
            UserTable sequenced = tables.withSequence(hive, tables.current(hive, table));
            // The tombstone goes first, so that no other node writes an old row after the DELETE.
            tables.tombstones(hive).write(List.of(Tombstone.settled(sequenced.id(), sequence)));
            ExistingMirror.deleteOlderThan(tables.fence(hive), sequenced, sequence);
        }
    }
}
