package io.hivesync.hive.layout;

import io.hivesync.hive.acid.Vectors;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.HiveTimes;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;

/** Copies a row straight from the FlowFile's bytes into the vectors. This fast path serves rows that have the table's own shape. */
final class EncodedRow implements EncodedValues.Visitor {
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
