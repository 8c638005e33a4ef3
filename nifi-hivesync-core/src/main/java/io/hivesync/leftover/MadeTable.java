package io.hivesync.leftover;

import io.hivesync.model.HiveName;
import io.hivesync.model.TableName;
import java.util.List;

/**
 * A table that the flow made, and that holds rows of the source.
 *
 * @param origins the source tables whose rules apply to it
 */
public record MadeTable(HiveName name, Kind kind, List<Origin> origins) {
    public enum Kind {
        /** It is an archive of dropped columns, or the table of a generation that was dropped or replaced. */
        SET_ASIDE,
        DROPPED_SHARDS,
        MIRROR,
        SHARDS,
        LOG
    }

    /** A source table. Its label is what the column {@code _hs_source} has for its rows. */
    public record Origin(String source, TableName table, String label, boolean fed) {}

    /** Returns whether no reader of the flow's tables sees it, and nothing will write to it. */
    public boolean isSetAside() {
        return kind == Kind.SET_ASIDE || kind == Kind.DROPPED_SHARDS;
    }
}
