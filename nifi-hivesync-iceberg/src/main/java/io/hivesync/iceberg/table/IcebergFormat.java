package io.hivesync.iceberg.table;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.TableHandle;
import io.hivesync.iceberg.files.IcebergScans;
import io.hivesync.iceberg.upkeep.DayTags;
import io.hivesync.iceberg.upkeep.FileRewriter;
import io.hivesync.iceberg.upkeep.HistoryPurge;
import io.hivesync.iceberg.upkeep.IcebergUpkeep;
import io.hivesync.lake.table.FileCache;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.LakeFormat;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableState;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;

/** Iceberg as a flow's format. */
public final class IcebergFormat implements LakeFormat {
    private static final String KEPT_METADATA_FILES = "50";
    private static final String MANIFESTS_BEFORE_MERGING = "8";

    /** What all flows of one service share. */
    public record Settings(
            Lake lake, FileCache cache, int formatVersion, DayTags tags, IcebergUpkeep.Settings upkeep) {}

    private final Settings settings;
    private final Lake lake;
    private final IcebergScans scans;
    private final IcebergUpkeep upkeep;
    private final Clock clock;

    public IcebergFormat(Settings settings, Clock clock) {
        this.settings = settings;
        this.lake = settings.lake();
        this.scans = new IcebergScans(new LakeScans(settings.cache()));
        this.upkeep = new IcebergUpkeep(settings.upkeep(), scans, clock);
        this.clock = clock;
    }

    @Override
    public String label() {
        return "Iceberg";
    }

    @Override
    public LakeScans scans() {
        return scans.shared();
    }

    @Override
    public ColumnNaming naming() {
        return ColumnNaming.COMPACTABLE;
    }

    @Override
    public Optional<LakeTable> find(HiveName name, LakeCalls.Call<Optional<LakeTable>> ofOtherFormat)
            throws StoreException {
        return Lake.CALLS.call("read " + name, () -> {
            try {
                return lake.find(name).map(IcebergTable::new);
            } catch (NoSuchIcebergTableException e) {
                return ofOtherFormat.run();
            }
        });
    }

    /** The table's metadata stays small however often it is written. */
    @Override
    public LakeTable create(HiveName name, TableUse use, TableShape shape, Map<String, String> own)
            throws StoreException {
        Map<String, String> properties = new TreeMap<>(own);
        properties.put(TableProperties.FORMAT_VERSION, Integer.toString(settings.formatVersion()));
        properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        properties.put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, KEPT_METADATA_FILES);
        properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, MANIFESTS_BEFORE_MERGING);
        if (use == TableUse.HOUSEKEEPING) {
            // The bounds of a column would otherwise put parts of held rows into the manifests.
            properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none");
        } else {
            // A file whose rows are all older than a change then need not be read for their sequences.
            properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + Names.SEQUENCE, "full");
        }
        return new IcebergTable(lake.create(name, shape.schema(), HiddenPartitions.specOf(shape), properties));
    }

    @Override
    public Set<String> tablesIn(String database) throws StoreException {
        return lake.tablesIn(database);
    }

    @Override
    public void lookAfter() throws StoreException {
        upkeep.run();
    }

    @Override
    public Duration fileRetention() {
        return settings.upkeep().files();
    }

    @Override
    public Optional<ZoneId> dayZone() {
        return Optional.of(settings.tags().zone());
    }

    private final class IcebergTable implements LakeTable {
        private final TableHandle handle;

        IcebergTable(TableHandle handle) {
            this.handle = handle;
        }

        @Override
        public HiveName name() {
            return handle.name();
        }

        @Override
        public LakeCalls calls() {
            return Lake.CALLS;
        }

        @Override
        public TableState seen() {
            return new IcebergState(handle.seen(), scans, settings.tags());
        }

        @Override
        public TableState read() throws StoreException {
            return new IcebergState(handle.read().table(), scans, settings.tags());
        }

        @Override
        public <T> T change(Change<T> change) throws StoreException {
            return handle.change(draft -> change.make(new IcebergDraft(draft, scans, settings.tags())));
        }

        @Override
        public void attend() {
            upkeep.wrote(handle);
        }

        @Override
        public void rewrite(Set<String> locations, Function<Schema, Consumer<StructLike>> editor)
                throws StoreException {
            new FileRewriter(handle, scans).edit(locations, editor);
        }

        @Override
        public Purge purge(String cause) throws StoreException {
            return new HistoryPurge(handle, cause, clock);
        }

        @Override
        public void rename(HiveName to) throws StoreException {
            lake.rename(name(), to);
        }

        @Override
        public void drop() throws StoreException {
            lake.drop(handle);
        }
    }
}
