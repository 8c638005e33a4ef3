package io.hivesync.hive.write;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.PartitionedTable;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.store.RowEdits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Carries the values that dropped columns still hold over to the rows that replace theirs. */
final class DroppedValues {
    private final List<Integer> places;
    private final IdentityHashMap<FoundRow, Integer> positions = new IdentityHashMap<>();
    private final List<ColumnVector> kept = new ArrayList<>();

    /** Reads them from the rows that the edits replace. */
    DroppedValues(MirrorLayout layout, AcidTable table, PartitionedTable reader, RowEdits<FoundRow> edits)
            throws IOException {
        List<MirrorLayout.Slot> slots = layout.slots();
        places = IntStream.range(0, slots.size())
                .filter(place -> slots.get(place).isDropped()
                        && !layout.isEmptied(slots.get(place).id()))
                .boxed()
                .toList();
        if (places.isEmpty()) {
            return;
        }
        List<FoundRow> replaced = edits.added().stream()
                .flatMap(row -> Stream.ofNullable(row.replaced()))
                .sorted(Comparator.comparing(
                                (FoundRow hit) -> hit.group().file().path())
                        .thenComparingLong(hit -> hit.group().firstRow()))
                .toList();
        places.forEach(place -> kept.add(table.row().getChildren().get(place).createRowBatch(replaced.size()).cols[0]));
        kept.forEach(ColumnVector::init);
        reader.read(replaced, places, (hit, columns) -> {
            for (int i = 0; i < columns.length; i++) {
                copy(columns[i], hit.position(), kept.get(i), positions.size());
            }
            positions.put(hit, positions.size());
        });
    }

    /** Fills those that the new row has no value for. */
    void restore(@Nullable FoundRow replaced, ColumnVector[] columns, int position) {
        for (int i = 0; replaced != null && i < places.size(); i++) {
            ColumnVector column = columns[places.get(i)];
            if (column.isNull[position]) {
                copy(kept.get(i), requireNonNull(positions.get(replaced)), column, position);
            }
        }
    }

    private static void copy(ColumnVector from, int position, ColumnVector to, int toPosition) {
        int at = from.isRepeating ? 0 : position;
        if (!from.noNulls && from.isNull[at]) {
            Vectors.setNull(to, toPosition);
        } else {
            to.isNull[toPosition] = false;
            to.setElement(toPosition, at, from);
        }
    }
}
