package io.hivesync.lake.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.roaringbitmap.RoaringBitmap;

/** Rows that are to be deleted: whole files, and positions in others. */
public final class Removals {
    private record InFile(RowFile file, RoaringBitmap positions) {}

    private final Map<String, InFile> byLocation = new HashMap<>();
    private final List<RowFile> whole = new ArrayList<>();

    public void add(RowFile file, int position) {
        byLocation
                .computeIfAbsent(file.location(), any -> new InFile(file, new RoaringBitmap()))
                .positions()
                .add(position);
    }

    /** Deletes all rows of a file, of which no position may have been added. */
    public void addWhole(RowFile file) {
        whole.add(file);
    }

    public boolean isEmpty() {
        return byLocation.isEmpty() && whole.isEmpty();
    }

    public List<RowFile> whole() {
        return whole;
    }

    public void forEach(BiConsumer<RowFile, RoaringBitmap> action) {
        byLocation.values().forEach(one -> action.accept(one.file(), one.positions()));
    }
}
