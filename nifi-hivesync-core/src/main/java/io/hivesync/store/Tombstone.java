package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;

/** A note that outlives a row, so that a late or repeated change cannot undo what was applied. */
public record Tombstone(String table, Kind kind, String key, Sequence sequence) {
    public enum Kind {
        /** The row with this key was deleted. */
        DELETED,
        /** A keyless table gained a row with these values. */
        ADDED,
        /** A keyless table lost a row with these values. It cancels the oldest one, or else the next to come. */
        REMOVED,
        /** The table's changes up to this sequence are applied. It stands in for their tombstones. */
        SETTLED
    }

    public static Tombstone settled(TableId table, Sequence sequence) {
        return new Tombstone(table.key(), Kind.SETTLED, "", sequence);
    }
}
