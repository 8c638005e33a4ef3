package io.hivesync.hive.acid;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the folders that hold a table's rows in one snapshot, so that each write is read once.
 *
 * @param rows the base, if there is one, and the deltas after it
 */
record VisibleFolders(@Nullable AcidFolder base, List<AcidFolder> rows, List<AcidFolder> deletes) {
    /** Hive 3 names the base of a compaction like that of an INSERT OVERWRITE, and tells them apart by a file inside. */
    interface Origins {
        boolean isCompacted(AcidFolder base) throws IOException;
    }

    private static final Comparator<AcidFolder> WIDEST_FIRST = Comparator.comparingLong(AcidFolder::firstWrite)
            .thenComparing(Comparator.comparingLong(AcidFolder::lastWrite).reversed())
            .thenComparingInt(AcidFolder::statement)
            .thenComparing(Comparator.comparingLong(AcidFolder::compaction).reversed());

    static VisibleFolders of(List<AcidFolder> all, AcidSnapshot snapshot, Origins origins) throws IOException {
        AcidFolder base = newestBase(all, snapshot, origins);
        long covered = base == null ? 0 : base.lastWrite();
        List<AcidFolder> rows = new ArrayList<>(Stream.ofNullable(base).toList());
        // Each kind is chosen alone, since Hive 3 brings in the two halves of a minor compaction one after the other.
        rows.addAll(cover(all, AcidFolder.Kind.DELTA, covered, snapshot));
        return new VisibleFolders(base, rows, cover(all, AcidFolder.Kind.DELETE_DELTA, covered, snapshot));
    }

    private static @Nullable AcidFolder newestBase(List<AcidFolder> all, AcidSnapshot snapshot, Origins origins)
            throws IOException {
        List<AcidFolder> newestFirst = all.stream()
                .filter(folder -> folder.kind() == AcidFolder.Kind.BASE && !folder.awaitsCompaction(snapshot))
                .sorted(WIDEST_FIRST)
                .toList();
        for (AcidFolder base : newestFirst) {
            boolean asCompaction = snapshot.writes().isValidBase(base.lastWrite());
            boolean asOverwrite = snapshot.writes().isWriteIdValid(base.lastWrite());
            boolean compacted = base.compaction() > 0 || (asCompaction != asOverwrite && origins.isCompacted(base));
            if (compacted ? asCompaction : asOverwrite) {
                return base;
            }
        }
        return null;
    }

    private static List<AcidFolder> cover(
            List<AcidFolder> all, AcidFolder.Kind kind, long byBase, AcidSnapshot snapshot) {
        List<AcidFolder> chosen = new ArrayList<>();
        long covered = byBase;
        boolean byStatement = false;
        for (AcidFolder delta : all.stream()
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
