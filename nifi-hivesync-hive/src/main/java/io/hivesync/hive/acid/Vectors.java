package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.HiveTimes;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.io.Text;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Reads and sets single values of ORC's column vectors. */
public final class Vectors {
    private static final int LONG_DIGITS = 18;

    private Vectors() {}

    static long number(ColumnVector column, int position) {
        return ((LongColumnVector) column).vector[column.isRepeating ? 0 : position];
    }

    /** Reads an integer, a decimal or text in the form that {@link KeySearch} takes. */
    public static @Nullable Object key(ColumnVector column, int position) {
        int at = column.isRepeating ? 0 : position;
        if (!column.noNulls && column.isNull[at]) {
            return null;
        }
        if (column instanceof BytesColumnVector bytes) {
            Text text = new Text();
            if (bytes.length[at] > 0) {
                text.set(bytes.vector[at], bytes.start[at], bytes.length[at]);
            }
            return text;
        }
        return column instanceof DecimalColumnVector decimals
                ? decimals.vector[at].getHiveDecimal()
                : (Object) number(column, at);
    }

    /** Returns an empty batch that stores dates and times unchanged, in the calendar that MySQL and Hive share. */
    public static VectorizedRowBatch newBatch(TypeDescription schema) {
        VectorizedRowBatch batch = schema.createRowBatch();
        batch.reset();
        Stream.of(batch.cols).forEach(Vectors::useProlepticCalendar);
        return batch;
    }

    private static void useProlepticCalendar(ColumnVector column) {
        if (column instanceof TimestampColumnVector times) {
            times.setUsingProlepticCalendar(true).setIsUTC(true);
        } else if (column instanceof DateColumnVector days) {
            days.setUsingProlepticCalendar(true);
        } else if (column instanceof StructColumnVector struct) {
            Stream.of(struct.fields).forEach(Vectors::useProlepticCalendar);
        } else if (column instanceof ListColumnVector list) {
            useProlepticCalendar(list.child);
        } else if (column instanceof MapColumnVector map) {
            Stream.of(map.keys, map.values).forEach(Vectors::useProlepticCalendar);
        }
    }

    public static void setNull(ColumnVector column, int position) {
        column.noNulls = false;
        column.isNull[position] = true;
    }

    public static void setText(ColumnVector column, int position, String text) {
        setBytes(column, position, text.getBytes(UTF_8));
    }

    public static void setBytes(ColumnVector column, int position, byte[] bytes) {
        setEncoded(column, position, bytes, 0, bytes.length);
    }

    /** Sets a value from its bytes, or from the text of a string, of a decimal, or of a date or time that Hive can hold. */
    public static void setEncoded(ColumnVector column, int position, byte[] bytes, int start, int length) {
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
