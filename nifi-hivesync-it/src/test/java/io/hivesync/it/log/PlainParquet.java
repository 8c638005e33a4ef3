package io.hivesync.it.log;

import io.hivesync.sandbox.host.Folders;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Reads Parquet files with the format's own library, as an engine would that knows nothing of Hive. */
final class PlainParquet {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private PlainParquet() {}

    /** The rows of a folder's files, each as the text of these columns. */
    static List<String> rows(Path folder, String... columns) throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path file : Folders.list(folder, "[!._]*")) {
            try (var reader = ParquetReader.builder(new GroupReadSupport(), new org.apache.hadoop.fs.Path(file.toUri()))
                    .build()) {
                for (Group row = reader.read(); row != null; row = reader.read()) {
                    StringJoiner values = new StringJoiner(" ");
                    for (String column : columns) {
                        values.add(row.getFieldRepetitionCount(column) == 0 ? "NULL" : text(row, column));
                    }
                    rows.add(values.toString());
                }
            }
        }
        return rows;
    }

    private static String text(Group row, String column) {
        PrimitiveType type = row.getType().getType(column).asPrimitiveType();
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
            ByteBuffer time = row.getInt96(column, 0).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
            long nanos = time.getLong();
            return LocalDate.ofEpochDay(time.getInt() - JULIAN_DAY_OF_1970)
                    .atStartOfDay()
                    .plusNanos(nanos)
                    .toString();
        }
        if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation) {
            return LocalDate.EPOCH
                    .atStartOfDay()
                    .plus(row.getLong(column, 0), ChronoUnit.MICROS)
                    .toString();
        }
        if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return new BigDecimal(new BigInteger(row.getBinary(column, 0).getBytes()), decimal.getScale()).toString();
        }
        if (meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            return LocalDate.ofEpochDay(row.getInteger(column, 0)).toString();
        }
        return row.getValueToString(row.getType().getFieldIndex(column), 0);
    }
}
