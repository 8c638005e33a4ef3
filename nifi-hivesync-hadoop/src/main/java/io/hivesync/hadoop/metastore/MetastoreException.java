package io.hivesync.hadoop.metastore;

import java.io.IOException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Tells a failure of the metastore from one of a file system. */
public sealed class MetastoreException extends IOException permits TablesLocked {
    private static final long serialVersionUID = 1;

    public MetastoreException(String message, @Nullable TException cause) {
        super(message, cause);
    }
}
