package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.List;

/** Carries the requests of {@link Compactions} to Hive's compactor. */
interface Compactor {
    String NO_AUTO_COMPACTION = "no_auto_compaction";

    /** Lists the compactions of all tables that Hive knows of. */
    List<CompactionEntry> list() throws StoreException;

    /** Whether {@code no_auto_compaction} is true for the table. A database's setting overrides the table's, as it does in Hive 4. */
    boolean isForbidden(HiveName table) throws StoreException;

    void request(DeltaCount count) throws StoreException;
}
