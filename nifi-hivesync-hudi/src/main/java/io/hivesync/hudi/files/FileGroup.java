package io.hivesync.hudi.files;

import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.jspecify.annotations.Nullable;

/**
 * The newest files of one of Hudi's file groups.
 *
 * @param partition its path below the table's folder, which is empty in a table with no partitions
 * @param base null in a group that has not been written yet
 * @param logs oldest first
 */
public record FileGroup(
        String partition, String id, @Nullable Stored base, List<Stored> logs) {
    /** A file, and the commit that wrote it. */
    public record Stored(String location, long bytes, String instant) {}

    public static FileGroup unwritten(String partition) {
        return new FileGroup(partition, FSUtils.createNewFileId(FSUtils.createNewFileIdPfx(), 0), null, List.of());
    }

    public long logBytes() {
        return logs.stream().mapToLong(Stored::bytes).sum();
    }

    public long bytes() {
        return (base == null ? 0 : base.bytes()) + logBytes();
    }

    public FileGroup rewrittenAs(Stored file) {
        return new FileGroup(partition, id, file, List.of());
    }

    public FileGroup with(Stored log) {
        return new FileGroup(
                partition,
                id,
                base,
                Stream.concat(logs.stream(), Stream.of(log)).toList());
    }
}
