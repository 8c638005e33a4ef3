package io.hivesync.hive.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.HiveTimes;
import io.hivesync.store.MergePlan;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.jspecify.annotations.Nullable;

/** Sets a mirror table's rows in ORC's column vectors. */
public final class RowEncoder {
    private static final int LONG_DIGITS = 18;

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
        values = new MirrorValues(
                IntStream.of(places).mapToObj(slots::get).toList(),
                table.owner().zone(),
                dialect);
        version = layout.table().version();
        encoded = new EncodedRow(layout, table.owner().zone());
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
            MirrorValues.Values row = values.of(shaped);
            for (int i = 0; i < places.length; i++) {
                set(columns[places[i]], position, row.values().get(i));
            }
            Cells.set(columns[rescued], position, row.rescued().isEmpty() ? null : row.rescued());
        }
        Vectors.setBytes(columns[sequence], position, shaped.change().sequence().toBytes());
        if (key >= 0) {
            Vectors.setText(columns[key], position, shaped.key());
        }
    }

    static void set(ColumnVector column, int position, @Nullable Object value) {
        if (value == null) {
            Vectors.setNull(column, position);
        } else if (value instanceof Boolean flag) {
            ((LongColumnVector) column).vector[position] = flag ? 1 : 0;
        } else if (value instanceof Number number && column instanceof LongColumnVector integers) {
            integers.vector[position] = number.longValue();
        } else if (value instanceof Number number && column instanceof DoubleColumnVector reals) {
            reals.vector[position] = number.doubleValue();
        } else {
            byte[] bytes =
                    value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
            setBytes(column, position, bytes, 0, bytes.length);
        }
    }

    /** Takes bytes, or the text of a string, a decimal, or a time that Hive holds. */
    static void setBytes(ColumnVector column, int position, byte[] bytes, int start, int length) {
        if (column instanceof BytesColumnVector strings) {
            strings.setRef(position, bytes, start, length);
        } else if (column instanceof DecimalColumnVector decimals) {
            setDecimal(decimals.vector[position], bytes, start, length);
        } else if (column instanceof TimestampColumnVector times) {
            times.nanos[position] = HiveTimes.nanos(bytes, start, length);
            times.time[position] = HiveTimes.epochSecond(bytes, start) * 1000 + times.nanos[position] / 1_000_000;
        } else {
            ((DateColumnVector) column).vector[position] = HiveTimes.epochDay(bytes, start);
        }
    }

    // Hive's parser is slow, and most decimals fit a long.
    private static void setDecimal(HiveDecimalWritable decimal, byte[] text, int start, int length) {
        if (length > LONG_DIGITS) {
            decimal.setFromBytes(text, start, length);
            return;
        }
        long digits = 0;
        int scale = 0;
        for (int i = start; i < start + length; i++) {
            if (text[i] == '.') {
                scale = start + length - 1 - i;
            } else if (text[i] != '-') {
                digits = digits * 10 + text[i] - '0';
            }
        }
        decimal.setFromLongAndScale(text[start] == '-' ? -digits : digits, scale);
    }
}
