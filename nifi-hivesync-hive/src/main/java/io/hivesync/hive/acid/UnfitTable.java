package io.hivesync.hive.acid;

import io.hivesync.util.Redaction;
import java.io.IOException;

/** A table that only Hive's own engine can write safely. Its message goes on from the table's name. */
public final class UnfitTable extends IOException {
    private static final long serialVersionUID = 1;

    public UnfitTable(String why) {
        super(Redaction.withoutPartitionValues(why));
    }
}
