package io.hivesync.hive.layout;

import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.HiveTimes;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;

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

    /** Copies a row straight from the FlowFile's bytes into the vectors. This fast path serves rows that have the table's own shape. */
    private static final class EncodedRow implements EncodedValues.Visitor {
        private final ColumnType[] types;
        private final int[] places;
        private final int[] dropped;
        private final boolean inUtc;
        private ColumnVector[] columns = {};
        private int position;
        private boolean done;

        EncodedRow(MirrorLayout layout, ZoneId zone) {
            List<Column> present = layout.table().columns();
            types = present.stream().map(Column::type).toArray(ColumnType[]::new);
            ToIntFunction<Column> place = column -> layout.order().indexOf(column.id());
            places = present.stream().mapToInt(place).toArray();
            dropped = layout.dropped().stream().mapToInt(place).toArray();
            inUtc = zone.normalized().equals(ZoneOffset.UTC);
        }

        /** Returns false if a time must be rescued or moved to another zone. The row must then be set again. */
        boolean trySet(EncodedValues values, ColumnVector[] vectors, int row) {
            columns = vectors;
            position = row;
            done = true;
            values.visit(this);
            for (int place : dropped) {
                Vectors.setNull(columns[place], position);
            }
            return done;
        }

        @Override
        public void none(int column) {
            Vectors.setNull(columns[places[column]], position);
        }

        @Override
        public void integer(int column, long value) {
            ((LongColumnVector) columns[places[column]]).vector[position] = value;
        }

        @Override
        public void real(int column, double value) {
            ((DoubleColumnVector) columns[places[column]]).vector[position] = value;
        }

        @Override
        public void bytes(int column, byte[] bytes, int start, int length) {
            done &= switch (types[column]) {
                case DATE, DATETIME -> HiveTimes.fits(bytes, start, length);
                case TIMESTAMP -> inUtc && HiveTimes.fits(bytes, start, length);
                default -> true;
            };
            if (done) {
                Vectors.setEncoded(columns[places[column]], position, bytes, start, length);
            }
        }
    }
}
