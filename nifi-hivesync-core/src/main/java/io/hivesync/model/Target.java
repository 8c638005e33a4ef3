package io.hivesync.model;

/**
 * Where a source table's changes go, and in what form.
 *
 * @param table not yet spelled for Hive. That of a log lacks its suffix.
 * @param shards whether other source tables may go there too
 * @param existing whether the user made the Hive table
 */
public record Target(TableName table, Mode mode, boolean shards, boolean existing) {
    public enum Mode {
        MIRROR,
        ORC_LOG,
        PARQUET_LOG
    }

    public static Target mirror(TableName table) {
        return new Target(table, Mode.MIRROR, false, false);
    }

    public boolean keepsLog() {
        return mode != Mode.MIRROR;
    }

    /** Whether each life gets a Hive table of its own. Any other target stays as it is while lives come and go. */
    public boolean ownsTable() {
        return mode == Mode.MIRROR && !shards && !existing;
    }

    public boolean mergesShards() {
        return mode == Mode.MIRROR && shards;
    }
}
