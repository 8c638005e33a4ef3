package io.hivesync.hive.acid;

import io.hivesync.util.Redaction;
import java.io.IOException;

/** Says that only Hive's own engine can write a table safely. The message follows the table's name, as in "is sorted". */
public final class UnfitTable extends IOException {
    private static final long serialVersionUID = 1;

    public UnfitTable(String why) {
        super(Redaction.withoutPartitionValues(why));
    }
}
