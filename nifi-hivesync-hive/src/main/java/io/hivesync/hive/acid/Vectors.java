package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Reads and sets single values of ORC's column vectors. */
public final class Vectors {
    private Vectors() {}

    static long number(ColumnVector column, int position) {
        return ((LongColumnVector) column).vector[column.isRepeating ? 0 : position];
    }

    /** An integer, a decimal or text, in the form that {@link KeySearch} takes. */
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

    /** Has times stored with their fields as they are, in the calendar that MySQL and Hive share. */
    public static void useProlepticCalendar(ColumnVector column) {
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
        ((BytesColumnVector) column).setRef(position, bytes, 0, bytes.length);
    }
}
