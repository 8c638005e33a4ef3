package io.hivesync.hive.ledger;

import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.status.Zones;
import io.hivesync.store.BatchCodec;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The flow whose Hive tables a sink writes, and the means that it has to write them.
 *
 * @param warehouse null for the SQL path
 * @param staging null where the SQL path puts its rows inside the statements
 * @param codec null for a reader, which holds no batch
 */
public record SinkSettings(
        String flow,
        String housekeeping,
        Zones zones,
        @Nullable Warehouse warehouse,
        @Nullable StagingDirectory staging,
        @Nullable BatchCodec codec) {

    /** Returns the zone of TIMESTAMP columns in tables that replace no other. */
    public ZoneId zone() {
        return zones.wanted();
    }

    /** Returns null if rows must go by SQL. Direct writes need the file layout and the metastore calls of Hive 3 or later. */
    public @Nullable Warehouse directWarehouse(Dialect dialect) {
        return dialect.major() < 3 ? null : warehouse;
    }
}
