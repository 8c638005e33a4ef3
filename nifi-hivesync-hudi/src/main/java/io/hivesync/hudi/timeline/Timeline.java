package io.hivesync.hudi.timeline;

import com.google.common.collect.Lists;
import io.hivesync.hudi.files.FileGroup;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.config.HoodieArchivalConfig;
import org.apache.hudi.config.HoodieCleanConfig;
import org.apache.hudi.config.HoodieWriteConfig;

/** A table's commits at one moment. */
public final class Timeline {
    private final HudiFolder folder;
    private final HoodieTableMetaClient table;
    private final HoodieTimeline completed;

    Timeline(HudiFolder folder, HoodieTableMetaClient table) {
        this.folder = folder;
        this.table = table;
        this.completed = table.getActiveTimeline().getCommitsTimeline().filterCompletedInstants();
    }

    public HudiFolder folder() {
        return folder;
    }

    HoodieTableMetaClient table() {
        return table;
    }

    public HoodieTableType type() {
        return table.getTableType();
    }

    /** Returns the instant that a commit which starts at this time would have. */
    public static String instantAt(Instant time) {
        return HoodieInstantTimeGenerator.MILLIS_INSTANT_TIME_FORMATTER.format(time.atOffset(ZoneOffset.UTC));
    }

    /** Returns the instant of the commit that was completed last, or an empty text if there is none. */
    public String lastCommit() {
        return completed.lastInstant().map(HoodieInstant::requestedTime).orElse("");
    }

    /** Returns the instant that a new commit must be later than. Readers put a log file with the base file before its completion. */
    String latestTime() {
        return type() == HoodieTableType.COPY_ON_WRITE
                ? lastCommit()
                : completed.getLatestCompletionTime().orElse("");
    }

    public int commitsSince(String instant) {
        return completed.findInstantsAfter(instant).countInstants();
    }

    /** Returns the oldest commit, rollback or clean that has begun and not ended. */
    public Optional<String> firstUnfinished() {
        return table.getActiveTimeline()
                .filterInflightsAndRequested()
                .getInstantsAsStream()
                .map(HoodieInstant::requestedTime)
                .findFirst();
    }

    /** Returns what the newest commit with this key has stored beside its rows. Another program may have committed since. */
    public Optional<Map<String, String>> newestMetadataWith(String key) throws IOException {
        for (HoodieInstant commit : Lists.reverse(completed.getInstants())) {
            Map<String, String> extra =
                    TimelineUtils.getCommitMetadata(commit, completed).getExtraMetadata();
            if (extra.containsKey(key)) {
                return Optional.of(extra);
            }
        }
        return Optional.empty();
    }

    /** Lists the folder, and returns each group by its id. */
    public Map<String, FileGroup> groups() {
        Map<String, FileGroup> groups = new HashMap<>();
        HoodieTableFileSystemView view = view();
        try {
            for (String partition : partitions()) {
                view.getLatestMergedFileSlicesBeforeOrOn(partition, lastCommit())
                        .forEach(slice -> groups.put(slice.getFileId(), groupOf(slice)));
            }
        } finally {
            view.close();
        }
        return groups;
    }

    /** Returns whether any file is left that a commit up to this instant has replaced. */
    public boolean hasFilesReplacedBy(String instant) {
        HoodieTableFileSystemView view = view();
        try {
            return partitions().stream()
                    .flatMap(view::getAllFileGroups)
                    .anyMatch(group -> group.getAllFileSlices()
                                    .filter(slice -> slice.getBaseInstantTime().compareTo(instant) <= 0)
                                    .count()
                            > 1);
        } finally {
            view.close();
        }
    }

    private HoodieTableFileSystemView view() {
        return HoodieTableFileSystemView.fileListingBasedFileSystemView(
                folder.site().engineFor(folder.location()), table, completed);
    }

    private List<String> partitions() {
        return table.getTableConfig().isTablePartitioned()
                ? FSUtils.getAllPartitionPaths(folder.site().engineFor(folder.location()), table, false)
                : List.of("");
    }

    private FileGroup groupOf(FileSlice slice) {
        return new FileGroup(
                slice.getPartitionPath(),
                slice.getFileId(),
                slice.getBaseFile()
                        .map(base -> new FileGroup.Stored(base.getPath(), base.getFileSize(), base.getCommitTime()))
                        .orElse(null),
                slice.getLogFiles()
                        .filter(log -> completed.containsOrBeforeTimelineStarts(log.getDeltaCommitTime()))
                        .sorted(HoodieLogFile.getLogFileComparator())
                        .map(log -> new FileGroup.Stored(
                                log.getPath().toString(), log.getFileSize(), log.getDeltaCommitTime()))
                        .toList());
    }

    /** Returns whether the table's settings name these columns as its key. */
    public boolean hasKey(List<String> key) {
        return key.isEmpty() || table.getTableConfig().getRecordKeyFieldProp().equals(String.join(",", key));
    }

    /** The caller holds the table's lock. */
    public void setKey(List<String> key) {
        Properties changed = new Properties();
        changed.setProperty(HoodieTableConfig.RECORDKEY_FIELDS.key(), String.join(",", key));
        HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), changed);
    }

    /** Returns a client that starts no server and no service by itself. It takes no lock, so its caller must. */
    HoodieJavaWriteClient<Object> newClient(Map<ConfigProperty<?>, Object> more) {
        Properties settings = new Properties();
        BiConsumer<ConfigProperty<?>, Object> set = (key, value) -> settings.setProperty(key.key(), value.toString());
        set.accept(HoodieWriteConfig.BASE_PATH, folder.location());
        set.accept(HoodieWriteConfig.TBL_NAME, table.getTableConfig().getTableName());
        set.accept(
                HoodieWriteConfig.WRITE_TABLE_VERSION,
                table.getTableConfig().getTableVersion().versionCode());
        set.accept(HoodieWriteConfig.AUTO_UPGRADE_VERSION, false);
        set.accept(HoodieWriteConfig.EMBEDDED_TIMELINE_SERVER_ENABLE, false);
        set.accept(HoodieWriteConfig.MARKERS_TYPE, MarkerType.DIRECT);
        set.accept(HoodieTableConfig.TYPE, type());
        set.accept(HoodieMetadataConfig.ENABLE, false);
        set.accept(HoodieCleanConfig.AUTO_CLEAN, false);
        set.accept(HoodieArchivalConfig.AUTO_ARCHIVE, false);
        // A commit that has begun may be another node's, so it is rolled back only once its heartbeat has stopped.
        set.accept(HoodieCleanConfig.FAILED_WRITES_CLEANER_POLICY, HoodieFailedWritesCleaningPolicy.LAZY);
        more.forEach(set);
        return new HoodieJavaWriteClient<>(
                folder.site().engineFor(folder.location()),
                HoodieWriteConfig.newBuilder()
                        .withEngineType(EngineType.JAVA)
                        .withProperties(settings)
                        .build());
    }
}
