package io.hivesync.hudi.table;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Repertoire;
import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hudi.catalog.HudiEntries;
import io.hivesync.hudi.catalog.ScratchEntry;
import io.hivesync.hudi.files.HudiShape;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.hudi.timeline.HudiFolder;
import io.hivesync.lake.table.FileCache;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.LakeFormat;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.HiveName;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hudi.common.model.HoodieTableType;
import org.jspecify.annotations.Nullable;

/** Hudi as a flow's format. */
public final class HudiFormat implements LakeFormat {
    /**
     * What all flows of one service share.
     *
     * @param mergeOnRead whether new mirrors are of that type. Change logs and housekeeping tables never are.
     * @param planning the longest time that a query is expected to take from reading the metastore to reading the commits
     */
    public record Settings(
            HudiSite site, FileCache cache, boolean mergeOnRead, Duration fileRetention, Duration planning) {}

    private final Settings settings;
    private final HudiSite site;
    private final String housekeeping;
    private final LakeScans scans;
    private final MetastoreCharset charset;
    private final ScratchEntry scratch;
    private @Nullable PartitionSpelling partitionValues;
    private final HudiUpkeep upkeep;

    public HudiFormat(Settings settings, String housekeeping, Clock clock) {
        this.settings = settings;
        this.site = settings.site();
        this.housekeeping = housekeeping;
        this.scans = new LakeScans(settings.cache());
        this.scratch = new ScratchEntry(site, housekeeping);
        this.charset = new MetastoreCharset(scratch, warning -> {});
        this.upkeep = new HudiUpkeep(settings.fileRetention(), clock);
    }

    @Override
    public String label() {
        return "Hudi";
    }

    @Override
    public LakeScans scans() {
        return scans;
    }

    @Override
    public synchronized Optional<PartitionSpelling> partitionValues() throws StoreException {
        if (partitionValues == null) {
            partitionValues = scratch.holdsPartition(PartitionSpelling.UNESCAPED.sample())
                    ? PartitionSpelling.UNESCAPED
                    : PartitionSpelling.PLAIN;
        }
        return Optional.of(partitionValues);
    }

    /** Engines look in the files for the names that the metastore has, so it must hold any that the table may get. */
    @Override
    public ColumnNaming naming() throws StoreException {
        return charset.naming(ColumnNaming.AVRO, Stream.of(Repertoire.BMP.sample())) == ColumnNaming.AVRO
                ? ColumnNaming.AVRO
                : ColumnNaming.AVRO_LATIN1;
    }

    @Override
    public Optional<LakeTable> find(HiveName name, LakeCalls.Call<Optional<LakeTable>> ofOtherFormat)
            throws StoreException {
        return HudiSite.CALLS.call("read " + name, () -> {
            Optional<Table> entry = entriesOf(name).find();
            if (entry.isEmpty()) {
                return Optional.empty();
            }
            Optional<String> location = HudiEntries.locationOf(entry.get());
            return location.isEmpty()
                    ? ofOtherFormat.run()
                    : Optional.of(HudiTable.open(this, name, new HudiFolder(site, location.get())));
        });
    }

    @Override
    public LakeTable create(HiveName name, TableUse use, TableShape shape, Map<String, String> properties)
            throws StoreException {
        HudiShape.requireFit(shape);
        return HudiSite.CALLS.call("create " + name, () -> {
            site.entries().createDatabaseIfAbsent(name.database());
            HudiFolder folder = new HudiFolder(site, site.newFolder(name));
            return HudiTable.create(
                    this,
                    name,
                    use == TableUse.MIRROR && settings.mergeOnRead()
                            ? HoodieTableType.MERGE_ON_READ
                            : HoodieTableType.COPY_ON_WRITE,
                    new HudiState(scans, folder, Map.copyOf(properties), new HudiShape(shape, List.of()), Map::of));
        });
    }

    @Override
    public Set<String> tablesIn(String database) throws StoreException {
        return HudiSite.CALLS.call(
                "list " + database, () -> Set.copyOf(site.entries().namesIn(database)));
    }

    @Override
    public void lookAfter() throws StoreException {
        upkeep.run();
    }

    @Override
    public Duration fileRetention() {
        return settings.fileRetention();
    }

    @Override
    public Optional<ZoneId> dayZone() {
        return Optional.empty();
    }

    private boolean isQueried(HiveName name) {
        return !name.database().equals(housekeeping) && name.withoutFirstCopy().equals(name.table());
    }

    HudiEntries entriesOf(HiveName name) {
        return new HudiEntries(site.entries(), name, isQueried(name));
    }

    /** Waits for the queries that have read the table's entry, and not yet its commits. */
    void awaitPlanning(HiveName name) {
        if (isQueried(name)) {
            Uninterruptibles.sleepUninterruptibly(settings.planning());
        }
    }

    MetastoreCharset charset() {
        return charset;
    }

    HudiUpkeep upkeep() {
        return upkeep;
    }
}
