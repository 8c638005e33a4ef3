package io.hivesync.hudi.timeline;

import io.hivesync.hudi.files.AvroColumns;
import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.files.GroupFile;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.HoodieJavaTable;
import org.apache.hudi.table.marker.DirectWriteMarkers;
import org.apache.hudi.table.marker.WriteMarkers;

/** A commit that has begun. Hudi's markers list its files, so that any writer can roll it back if this one dies. */
public final class PendingCommit implements AutoCloseable {
    private final Timeline base;
    private final HoodieJavaWriteClient<Object> client;
    private final String instant;
    private final WriteMarkers markers;
    private final AtomicInteger files = new AtomicInteger();
    private final Set<String> partitions = ConcurrentHashMap.newKeySet();
    private boolean mayHaveEnded;

    /** The caller holds the table's lock, so that no two commits get the same instant. */
    public PendingCommit(Timeline base) {
        this.base = base;
        this.client = base.newClient(Map.of());
        HoodieTableMetaClient table = base.table();
        try {
            this.instant = client.startCommit(table.getCommitActionType(), table);
            table.getActiveTimeline()
                    .transitionRequestedToInflight(
                            table.createNewInstant(HoodieInstant.State.REQUESTED, table.getCommitActionType(), instant),
                            Option.empty());
            this.markers = new DirectWriteMarkers(
                    HoodieJavaTable.create(client.getConfig(), client.getEngineContext(), table), instant);
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    /** Readers take the file with the latest instant, so they would never see those of a commit with an earlier one. */
    public void requireLatest() throws StoreException {
        if (instant.compareTo(base.latestTime()) <= 0) {
            throw StoreException.retryable("This machine's clock is behind the last commit of "
                    + base.folder().location() + ", which has the time " + base.latestTime()
                    + " in UTC. Keep the clocks of all NiFi nodes in step.");
        }
    }

    public String instant() {
        return instant;
    }

    public HudiFolder folder() {
        return base.folder();
    }

    /** Names and marks the next file of a group. Any thread may call it. */
    public GroupFile newFile(FileGroup group, boolean isLog, AvroColumns columns) {
        int number = files.getAndIncrement();
        String token = number + "-0-0";
        String name = isLog
                ? FSUtils.makeLogFileName(
                        group.id(), HoodieLogFile.DELTA_EXTENSION, instant, HoodieLogFile.LOGFILE_BASE_VERSION, token)
                : FSUtils.makeBaseFileName(instant, token, group.id(), HoodieFileFormat.PARQUET.getFileExtension());
        String place = folder().folderOf(group.partition());
        if (group.base() == null && partitions.add(group.partition())) {
            new HoodiePartitionMetadata(
                            base.table().getStorage(),
                            instant,
                            base.table().getBasePath(),
                            new StoragePath(place),
                            Option.empty())
                    .trySave();
        }
        markers.create(group.partition(), name, isLog || group.base() == null ? IOType.CREATE : IOType.MERGE);
        return new GroupFile(folder().site(), columns, group.partition(), place + "/" + name, instant, number);
    }

    /** The caller holds the table's lock, and has seen that no other commit has ended since this one began. */
    public void complete(Collection<HoodieWriteStat> written, AvroColumns columns, Map<String, String> metadata) {
        client.getConfig().setSchema(columns.declared().toString());
        client.setOperationType(WriteOperationType.UPSERT);
        mayHaveEnded = true;
        client.commitStats(
                instant,
                new ArrayList<>(written),
                Option.of(metadata),
                base.table().getCommitActionType());
    }

    /** Rolls it back, unless it may have been completed. The upkeep rolls back what is left after a failure of either. */
    @Override
    public void close() {
        try (client) {
            if (!mayHaveEnded) {
                client.rollback(instant);
                client.getHeartbeatClient().stop(instant);
            }
        } catch (HoodieException e) {
            // The failure that has led here is the one to report.
        }
    }
}
