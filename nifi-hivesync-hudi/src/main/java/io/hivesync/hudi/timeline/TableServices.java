package io.hivesync.hudi.timeline;

import java.util.Map;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.model.HoodieCleaningPolicy;
import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.config.HoodieArchivalConfig;
import org.apache.hudi.config.HoodieCleanConfig;

/** Hudi's own services for a table's old commits and files. */
public record TableServices(HudiFolder folder) {
    private static final int FEWEST_COMMITS = 20;
    private static final int COMMITS_PER_ARCHIVAL = 20;

    /** Rolls back the commits whose writers have died. The caller holds the table's lock, so that none of them ends meanwhile. */
    public void rollBackDead() {
        Timeline now = folder.timeline();
        try (HoodieJavaWriteClient<Object> client = now.newClient(Map.of())) {
            client.rollbackFailedWrites(now.table());
        }
    }

    /** Deletes the files that were replaced before the last commits. */
    public void clean(Timeline timeline, int keptCommits) {
        try (HoodieJavaWriteClient<Object> client = timeline.newClient(keeping(keptCommits))) {
            client.clean();
        }
    }

    public static boolean needsArchival(Timeline timeline, int keptCommits) {
        return timeline.commitsSince("") > listedFor(keptCommits) + COMMITS_PER_ARCHIVAL;
    }

    /** Moves old commits out of the list that each query reads. The caller holds the table's lock. */
    public void archive(Timeline timeline, int keptCommits) {
        try (HoodieJavaWriteClient<Object> client = timeline.newClient(keeping(keptCommits))) {
            client.archive();
        }
    }

    // Hudi's cleaner needs a few more in the list than it keeps.
    private static int listedFor(int keptCommits) {
        return Math.max(FEWEST_COMMITS, keptCommits + 2);
    }

    private static Map<ConfigProperty<?>, Object> keeping(int commits) {
        return Map.of(
                HoodieCleanConfig.CLEANER_POLICY,
                HoodieCleaningPolicy.KEEP_LATEST_COMMITS,
                HoodieCleanConfig.CLEANER_COMMITS_RETAINED,
                commits,
                HoodieCleanConfig.FAILED_WRITES_CLEANER_POLICY,
                HoodieFailedWritesCleaningPolicy.NEVER,
                HoodieArchivalConfig.MIN_COMMITS_TO_KEEP,
                listedFor(commits),
                HoodieArchivalConfig.MAX_COMMITS_TO_KEEP,
                listedFor(commits) + COMMITS_PER_ARCHIVAL);
    }
}
