package io.hivesync.hive.write;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.BucketHash;
import io.hivesync.hive.acid.Delta;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.PartitionedTable;
import io.hivesync.hive.acid.RowId;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.layout.RowEncoder;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.util.Shares;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Writes one merge's edits to a mirror table's files, each row in its partition and its bucket. */
final class DirectRows {

    private record Part(List<RowId> removed, List<RowEdits.Added<FoundRow>> added) {}

    private final MirrorTable target;
    private final PartitionedTable files;
    private final Dialect dialect;
    private final DroppedValues dropped;
    private final ToIntFunction<MergePlan.Shaped> buckets;
    private final Map<List<String>, Part> parts = new LinkedHashMap<>();

    DirectRows(MirrorTable target, AcidTable table, Dialect dialect, PartitionedTable files, RowEdits<FoundRow> edits)
            throws IOException {
        this.target = target;
        this.files = files;
        this.dialect = dialect;
        this.dropped = new DroppedValues(target.layout(), table, files, edits);
        this.buckets = bucketsOf(target.layout(), table);
        PartitionValues partitions = new PartitionValues(target, dialect);
        edits.removed().forEach(hit -> part(files.partitionOf(hit)).removed().add(hit.id()));
        edits.added().forEach(row -> part(partitions.of(row.row())).added().add(row));
    }

    private Part part(List<String> partition) {
        return parts.computeIfAbsent(partition, any -> new Part(new ArrayList<>(), new ArrayList<>()));
    }

    private static ToIntFunction<MergePlan.Shaped> bucketsOf(MirrorLayout layout, AcidTable table) throws UnfitTable {
        if (layout.buckets() <= 1) {
            return row -> 0;
        }
        BucketHash buckets = new BucketHash(table);
        List<MirrorLayout.Slot> slots = layout.bucketSlots();
        int[] places = slots.stream()
                .mapToInt(slot -> layout.order().indexOf(slot.id()))
                .toArray();
        return row -> {
            Object[] cells = new Object[layout.order().size()];
            for (int part = 0; part < places.length; part++) {
                MirrorLayout.Slot slot = slots.get(part);
                cells[places[part]] = slot.column() == null ? row.key() : PresentRows.cellOf(slot, row, part);
            }
            return buckets.of(Arrays.asList(cells));
        };
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    void write() throws IOException {
        Map<List<String>, Delta> deltas = files.write(parts.keySet());
        for (Map.Entry<List<String>, Part> part : parts.entrySet()) {
            write(part.getValue(), requireNonNull(deltas.get(part.getKey())));
        }
    }

    // A large merge is written as several statements, one for each core.
    private void write(Part part, Delta first) throws IOException {
        Shares.run(part.added(), (number, rows) -> {
            try (Delta delta = first.statement(number)) {
                if (number == 0) {
                    delta.delete(part.removed());
                }
                insert(rows, delta);
            }
        });
    }

    // One bucket's file is open at a time.
    private void insert(List<RowEdits.Added<FoundRow>> rows, Delta delta) throws IOException {
        RowEncoder encoder = new RowEncoder(target, dialect);
        for (Map.Entry<Integer, List<RowEdits.Added<FoundRow>>> bucket : rows.stream()
                .collect(Collectors.groupingBy(row -> buckets.applyAsInt(row.row())))
                .entrySet()) {
            for (RowEdits.Added<FoundRow> row : bucket.getValue()) {
                delta.insert(bucket.getKey(), (columns, position) -> {
                    encoder.set(row.row(), columns, position);
                    dropped.restore(row.replaced(), columns, position);
                });
            }
            delta.close();
        }
    }
}
