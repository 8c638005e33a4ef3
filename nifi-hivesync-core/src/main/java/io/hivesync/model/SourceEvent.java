package io.hivesync.model;

import org.jspecify.annotations.Nullable;

/** Something that happened on the source, for consumers that take events one by one and in order. */
public sealed interface SourceEvent {
    Origin origin();

    /**
     * Where an event's transaction begins in the binlog. For a copied row, where the reader stood.
     *
     * @param transaction equal for the events of one transaction, or of one chunk of a copy
     * @param gtids the transactions before it; null where the server has no GTIDs
     */
    record Origin(
            Sequence transaction,
            long epochMillis,
            String file,
            long offset,
            @Nullable String gtids) {}

    /**
     * One row written or removed. Here an update may change the key.
     *
     * @param tableId the server's number for the table; null for a copied row
     * @param before the row before an update; else null
     * @param readAt for an update of a table without a key, when its statement read the row; else null. One statement can
     *     give a row the values that another is about to lose, so a consumer must remove the old row as of then.
     */
    record RowChanged(
            Origin origin,
            TableName table,
            @Nullable Long tableId,
            TableDefinition definition,
            Change change,
            @Nullable Row before,
            @Nullable Sequence readAt)
            implements SourceEvent {}

    record Begin(Origin origin, String database) implements SourceEvent {}

    record Commit(Origin origin, String database) implements SourceEvent {}

    /**
     * A statement that changes a table's definition, or removes its rows with no event for each.
     *
     * @param table its name is empty for DROP DATABASE
     * @param truncates whether it is sure to have removed every row, and to have changed nothing else
     */
    record Ddl(Origin origin, TableName table, String query, boolean truncates) implements SourceEvent {}
}
