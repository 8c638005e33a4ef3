package io.hivesync.hadoop.metastore;

import io.hivesync.hadoop.files.FileFailure;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;

/** Describes an I/O failure of a direct write. Each is retryable, since a grant or a repair cures it with no change to the flow. */
public final class DirectWriteFailure {
    private DirectWriteFailure() {}

    public static StoreException of(HiveName table, IOException cause) {
        String message = cause instanceof MetastoreException
                ? String.valueOf(cause.getMessage()).lines().findFirst().orElse("")
                : FileFailure.of(
                        cause, "NiFi's user must be able to read and write the table's folder, on every node.");
        return StoreException.retryable("Cannot write " + table + " directly: " + message)
                .causedBy(cause);
    }
}
