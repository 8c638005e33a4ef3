package io.hivesync.mysql.capture.state;

import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A request to read a table, or some of its rows, from the source again. The user asks through the property Copy Again,
 * sinks through the coordinator's state, and verification through the {@link CaptureLink}.
 *
 * @param generation the table generation that the keys belong to, or null for a copy
 * @param keys the {@link RowKey}s of the rows, or none for a copy
 * @param reason why a copy is made, as the log gives it
 * @param done completed once the rows have gone out, or once the state records that a copy is due
 */
public record ReadRequest(
        TableName table,
        Kind kind,
        @Nullable TableId generation,
        List<String> keys,
        String reason,
        CompletableFuture<Void> done) {
    /** How much is read again. */
    public enum Kind {
        ROWS,
        /** The table is copied over the rows that Hive has, because a batch was lost. */
        COPY,
        /** The table is copied into a new Hive table, because nothing in the old one can be trusted. */
        FRESH_COPY,
        /** A person has asked for a fresh copy, so Automatic Copy Limit does not apply. */
        FORCED_COPY
    }

    public static ReadRequest rows(TableName table, TableId generation, List<String> keys) {
        return new ReadRequest(table, Kind.ROWS, generation, keys, "", new CompletableFuture<>());
    }

    public static ReadRequest copy(TableName table, Kind kind, String reason) {
        return new ReadRequest(table, kind, null, List.of(), reason, new CompletableFuture<>());
    }
}
