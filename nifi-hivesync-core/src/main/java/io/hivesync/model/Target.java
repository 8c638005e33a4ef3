package io.hivesync.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Where a source table's changes go, and in what form. The table format is the sink's choice, and no part of this. */
public sealed interface Target {
    /** The names of these are stored, and go into stored digests. */
    enum Mode {
        MIRROR,
        ORC_LOG,
        PARQUET_LOG,
        SOFT_DELETES,
        HISTORY
    }

    /** A mirror of one source table. Each generation gets a table of its own. */
    record Mirror(TableName table) implements Target {}

    /** One mirror of several source tables. */
    record Shards(TableName table) implements Target {}

    /** A mirror in a table that the user made. */
    record Adopted(TableName table) implements Target {}

    /** A change log. Until a sink has added its suffix, the name lacks that. */
    record Log(TableName table, Mode mode, boolean shards, boolean existing) implements Target {}

    /** A mirror with soft deletes, or a history. It keeps the rows that its source tables have lost, and takes their batches in order. */
    record Kept(TableName table, Mode mode, boolean shards) implements Target {}

    /** A target as the rules give it, and as it is stored. */
    record Flags(TableName table, Mode mode, boolean shards, boolean existing) {}

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Target of(Flags flags) {
        if (flags.mode == Mode.SOFT_DELETES || flags.mode == Mode.HISTORY) {
            return new Kept(flags.table, flags.mode, flags.shards);
        }
        if (flags.mode != Mode.MIRROR) {
            return new Log(flags.table, flags.mode, flags.shards, flags.existing);
        }
        return flags.existing
                ? new Adopted(flags.table)
                : flags.shards ? new Shards(flags.table) : new Mirror(flags.table);
    }

    @JsonValue
    default Flags flags() {
        return new Flags(table(), mode(), shards(), existing());
    }

    /** Returns the name as the rules give it. {@link HiveName#of} spells it for Hive. */
    TableName table();

    default Mode mode() {
        return Mode.MIRROR;
    }

    /** Returns whether other source tables may go there too. */
    default boolean shards() {
        return this instanceof Shards;
    }

    /** Returns whether the user made the table. */
    default boolean existing() {
        return this instanceof Adopted;
    }

    default boolean keepsLog() {
        return this instanceof Log;
    }

    default boolean keepsPast() {
        return this instanceof Kept;
    }

    /** Returns whether it needs every change, and each with its {@link LogEntry}. */
    default boolean isLogged() {
        return keepsLog() || keepsPast();
    }

    /** Returns whether it is a table that matches columns by name, and in which each row says which source table it is from. */
    default boolean namesOrigins() {
        return this instanceof Shards || keepsPast();
    }

    /** Returns whether each generation gets a table of its own. Any other target keeps its table while they come and go. */
    default boolean ownsTable() {
        return this instanceof Mirror;
    }
}
