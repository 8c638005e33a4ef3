package io.hivesync.hudi.write;

import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.timeline.HudiFolder;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieWriteStat;

/** A table's file groups as a commit has left them so far, and the files that it has written. Any thread may use it. */
public final class WrittenGroups {
    /** How many rows a file has, and what became of them. */
    record Counts(long rows, long inserts, long updates, long deletes) {}

    private final Map<String, FileGroup> groups;
    private final Map<String, HoodieWriteStat> written = new ConcurrentHashMap<>();
    private final Queue<String> superseded = new ConcurrentLinkedQueue<>();
    private final Set<String> oldPartitions;

    public WrittenGroups(Map<String, FileGroup> committed) {
        this.groups = new ConcurrentHashMap<>(committed);
        this.oldPartitions =
                committed.values().stream().map(FileGroup::partition).collect(Collectors.toSet());
    }

    public Map<String, FileGroup> all() {
        return groups;
    }

    public Collection<HoodieWriteStat> stats() {
        return written.values();
    }

    public Set<String> newPartitions() {
        return written.values().stream()
                .map(HoodieWriteStat::getPartitionPath)
                .filter(partition -> !partition.isEmpty() && !oldPartitions.contains(partition))
                .collect(Collectors.toSet());
    }

    boolean hasWritten(FileGroup group) {
        return written.containsKey(group.id());
    }

    /** A commit has one file for each group, so this one takes the place of any that an earlier step wrote. */
    void note(FileGroup before, FileGroup.Stored file, boolean isLog, Counts counts) {
        String name = file.location().substring(file.location().lastIndexOf('/') + 1);
        HoodieWriteStat earlier = written.get(before.id());
        FileGroup.Stored base = before.base();
        HoodieWriteStat stat = new HoodieWriteStat();
        if (isLog) {
            HoodieDeltaWriteStat delta = new HoodieDeltaWriteStat();
            delta.setLogVersion(HoodieLogFile.LOGFILE_BASE_VERSION);
            delta.addLogFiles(name);
            stat = delta;
        }
        stat.setFileId(before.id());
        stat.setPartitionPath(before.partition());
        stat.setPath(before.partition().isEmpty() ? name : before.partition() + "/" + name);
        stat.setPrevCommit(
                earlier != null
                        ? earlier.getPrevCommit()
                        : base == null ? HoodieWriteStat.NULL_COMMIT : base.instant());
        stat.setFileSizeInBytes(file.bytes());
        stat.setTotalWriteBytes(file.bytes());
        stat.setNumWrites(counts.rows());
        stat.setNumInserts(counts.inserts() + (earlier == null ? 0 : earlier.getNumInserts()));
        stat.setNumUpdateWrites(counts.updates() + (earlier == null ? 0 : earlier.getNumUpdateWrites()));
        stat.setNumDeletes(counts.deletes() + (earlier == null ? 0 : earlier.getNumDeletes()));
        if (earlier != null) {
            superseded.add(earlier.getPath());
        }
        written.put(before.id(), stat);
        groups.put(before.id(), isLog ? before.with(file) : before.rewrittenAs(file));
    }

    /** It comes after a step, which may read those files until its end. */
    void deleteSuperseded(HudiFolder folder) throws IOException {
        for (String path = superseded.poll(); path != null; path = superseded.poll()) {
            folder.site().delete(folder.location() + "/" + path);
        }
    }
}
