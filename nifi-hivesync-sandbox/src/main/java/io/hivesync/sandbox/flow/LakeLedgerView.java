package io.hivesync.sandbox.flow;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.hudi.table.HudiFormat;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.table.IcebergFormat;
import io.hivesync.iceberg.upkeep.DayTags;
import io.hivesync.iceberg.upkeep.IcebergUpkeep;
import io.hivesync.lake.ledger.Housekeeping;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.table.FileCache;
import io.hivesync.lake.table.LakeFormat;
import io.hivesync.model.TableId;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Ledger;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/** The ledger of a flow into a lake, read from its files, so that neither a wait nor a status needs Trino. */
final class LakeLedgerView implements AutoCloseable {
    private static final long CACHE_BYTES = 1 << 20;

    private final Closeable connection;
    private final Ledger ledger;
    private final Map<TableId, Progress> progress = new HashMap<>();

    LakeLedgerView(Stack stack, Group flow) throws IOException {
        String housekeeping = MirrorView.coordinatorSetting(flow, "Housekeeping Database");
        HadoopSite site = HadoopSite.open("", "", Identity.LOCAL);
        FileCache cache = new FileCache(CACHE_BYTES);
        LakeFormat format;
        if (MirrorFlow.formatOf(flow) == TableFormat.HUDI) {
            HudiSite hudi = new HudiSite(site, stack.hive().metastoreUri(), "");
            connection = hudi;
            format = new HudiFormat(
                    new HudiFormat.Settings(hudi, cache, false, Duration.ZERO, Duration.ZERO),
                    housekeeping,
                    Clock.SYSTEM);
        } else {
            Lake lake = Lake.inMetastore(site, stack.hive().metastoreUri(), "", Map.of());
            connection = lake;
            IcebergUpkeep.Settings noUpkeep = new IcebergUpkeep.Settings(Duration.ZERO, Duration.ZERO, table -> true);
            format = new IcebergFormat(
                    new IcebergFormat.Settings(lake, cache, 2, new DayTags(ZoneOffset.UTC, Duration.ZERO), noUpkeep),
                    Clock.SYSTEM);
        }
        ledger = new Housekeeping(new LakeFlow(MirrorView.coordinatorSetting(flow, "Flow Name"), housekeeping, format))
                .ledger();
    }

    List<Progress> progress() throws StoreException {
        ledger.progress().forEach(one -> progress.merge(one.table(), one, Progress::combine));
        return List.copyOf(progress.values());
    }

    List<Map<String, String>> tables() throws StoreException {
        return StatusEntries.tablesOf(ledger.status());
    }

    @Override
    public void close() {
        Uncheck.run(connection::close);
    }
}
