package io.hivesync.hive.acid;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders that hold a table's rows in one snapshot, each write once.
 *
 * @param rows the base, if there is one, and the deltas after it
 */
record Listing(@Nullable Folder base, List<Folder> rows, List<Folder> deletes) {
    /** Hive 3 names the base of a compaction like that of an INSERT OVERWRITE, and tells them apart by a file inside. */
    interface Origins {
        boolean isCompacted(Folder base) throws IOException;
    }

    private static final Comparator<Folder> WIDEST_FIRST = Comparator.comparingLong(Folder::firstWrite)
            .thenComparing(Comparator.comparingLong(Folder::lastWrite).reversed())
            .thenComparingInt(Folder::statement)
            .thenComparing(Comparator.comparingLong(Folder::compaction).reversed());

    static Listing of(List<Folder> all, Snapshot snapshot, Origins origins) throws IOException {
        Folder base = newestBase(all, snapshot, origins);
        long covered = base == null ? 0 : base.lastWrite();
        List<Folder> rows = new ArrayList<>(Stream.ofNullable(base).toList());
        // Each kind is chosen alone, since Hive 3 brings in the two halves of a minor compaction one after the other.
        rows.addAll(cover(all, Folder.Kind.DELTA, covered, snapshot));
        return new Listing(base, rows, cover(all, Folder.Kind.DELETE_DELTA, covered, snapshot));
    }

    private static @Nullable Folder newestBase(List<Folder> all, Snapshot snapshot, Origins origins)
            throws IOException {
        List<Folder> newestFirst = all.stream()
                .filter(folder -> folder.kind() == Folder.Kind.BASE && !folder.awaitsCompaction(snapshot))
                .sorted(WIDEST_FIRST)
                .toList();
        for (Folder base : newestFirst) {
            boolean asCompaction = snapshot.writes().isValidBase(base.lastWrite());
            boolean asOverwrite = snapshot.writes().isWriteIdValid(base.lastWrite());
            boolean compacted = base.compaction() > 0 || (asCompaction != asOverwrite && origins.isCompacted(base));
            if (compacted ? asCompaction : asOverwrite) {
                return base;
            }
        }
        return null;
    }

    private static List<Folder> cover(List<Folder> all, Folder.Kind kind, long byBase, Snapshot snapshot) {
        List<Folder> chosen = new ArrayList<>();
        long covered = byBase;
        boolean byStatement = false;
        for (Folder delta : all.stream()
                .filter(folder -> folder.kind() == kind && folder.isVisible(snapshot))
                .sorted(WIDEST_FIRST)
                .toList()) {
            if (delta.lastWrite() > covered || (delta.lastWrite() == covered && byStatement)) {
                chosen.add(delta);
                covered = delta.lastWrite();
                byStatement = delta.statement() >= 0;
            }
        }
        return chosen;
    }
}
