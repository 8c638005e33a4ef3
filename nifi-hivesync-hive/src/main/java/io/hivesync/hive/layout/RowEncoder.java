package io.hivesync.hive.layout;

import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.model.EncodedValues;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;

/** Sets a mirror table's rows in ORC's column vectors. */
public final class RowEncoder {

    private final MirrorValues values;
    private final int[] places;
    private final int version;
    private final EncodedRow encoded;
    private final int rescued;
    private final int sequence;
    private final int key;

    public RowEncoder(MirrorTable table, Dialect dialect) {
        MirrorLayout layout = table.layout();
        List<MirrorLayout.Slot> slots = layout.slots();
        places = IntStream.range(0, slots.size())
                .filter(place -> slots.get(place).column() != null)
                .toArray();
        ZoneId zone = table.owner().zone();
        values = new MirrorValues(IntStream.of(places).mapToObj(slots::get).toList(), zone, dialect);
        version = layout.table().version();
        encoded = new EncodedRow(layout, zone);
        rescued = layout.placeOf(MirrorLayout.RESCUED);
        sequence = layout.placeOf(MirrorLayout.SEQUENCE);
        key = layout.placeOf(MirrorLayout.KEY);
    }

    public void set(MergePlan.Shaped shaped, ColumnVector[] columns, int position) {
        if (shaped.definition().version() == version
                && shaped.change().row().values() instanceof EncodedValues bytes
                && encoded.trySet(bytes, columns, position)) {
            Vectors.setNull(columns[rescued], position);
        } else {
            FittedRow row = values.of(shaped);
            for (int i = 0; i < places.length; i++) {
                Cells.set(columns[places[i]], position, row.get(i));
            }
            Cells.set(columns[rescued], position, row.rescued().isEmpty() ? null : row.rescued());
        }
        Vectors.setBytes(columns[sequence], position, shaped.change().sequence().toBytes());
        if (key >= 0) {
            Vectors.setText(columns[key], position, shaped.key());
        }
    }
}
