package io.hivesync.hive.acid;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.roaringbitmap.RoaringBitmap;

/** Holds the ids of the rows that were deleted since one base. A deleted row never comes back, so each delete delta is read only once. */
final class Deletions implements FileCache.Sized {
    private static final int BYTES_PER_ENTRY = 250;

    private final Set<AcidFolder> folders = new HashSet<>();
    private final Map<RowId, RoaringBitmap> rows = new HashMap<>();
    private volatile long heapBytes;

    /** Forgets everything if a reader with a later snapshot has added deletes that this snapshot must not see. */
    void limitTo(AcidSnapshot snapshot) {
        if (!folders.stream().allMatch(folder -> folder.isVisible(snapshot))) {
            folders.clear();
            rows.clear();
        }
    }

    boolean includes(AcidFolder folder) {
        return folders.contains(folder);
    }

    void add(VectorizedRowBatch events) {
        for (int position = 0; position < events.size; position++) {
            RowId id = RowId.at(events, position);
            rows.computeIfAbsent(block(id), any -> new RoaringBitmap()).add((int) id.row());
        }
    }

    /** Notes that all the events of these folders are added. */
    void include(List<AcidFolder> read) {
        folders.addAll(read);
        heapBytes = (long) BYTES_PER_ENTRY * (folders.size() + rows.size())
                + rows.values().stream()
                        .mapToLong(RoaringBitmap::getLongSizeInBytes)
                        .sum();
    }

    boolean contains(RowId id) {
        RoaringBitmap deleted = rows.get(block(id));
        return deleted != null && deleted.contains((int) id.row());
    }

    private static RowId block(RowId id) {
        return new RowId(id.writeId(), id.bucket(), id.row() >>> Integer.SIZE);
    }

    @Override
    public long heapBytes() {
        return heapBytes;
    }
}
