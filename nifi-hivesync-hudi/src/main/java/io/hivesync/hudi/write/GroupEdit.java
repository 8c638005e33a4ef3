package io.hivesync.hudi.write;

import io.hivesync.hudi.files.FileGroup;
import io.hivesync.store.MergePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/** What one step of a commit does to one file group. */
final class GroupEdit {
    final FileGroup group;
    final List<MergePlan.Shaped> added = new ArrayList<>();
    /** The positions that are deleted, by the location of their part. */
    final Map<String, RoaringBitmap> removed = new HashMap<>();
    /** The locations of the parts that are deleted whole. */
    final Set<String> emptied = new HashSet<>();

    int updates;

    GroupEdit(FileGroup group) {
        this.group = group;
    }

    long removedRows() {
        return removed.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }
}
