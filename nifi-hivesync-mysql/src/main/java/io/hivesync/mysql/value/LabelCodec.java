package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads ENUM and SET as their labels. They are stored, selected and ordered by number. */
final class LabelCodec implements ValueCodec {
    private final String name;
    private final FieldType fieldType;
    private final List<@Nullable String> labels;

    LabelCodec(SourceColumn column) {
        name = column.name();
        fieldType = column.type().is("enum") ? FieldType.ENUM : FieldType.SET;
        labels = column.type().labels();
    }

    @Override
    public boolean matches(Field field) {
        return field.type() == fieldType;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return text(Bytes.littleEndian(row, length));
    }

    @Override
    public byte[] asSelected(ByteBuffer cell, Field field) {
        return Long.toUnsignedString(Bytes.littleEndian(cell, cell.remaining())).getBytes(US_ASCII);
    }

    @Override
    public String select(String quotedName) {
        return "CONCAT(CAST(" + quotedName + " AS UNSIGNED))";
    }

    // The server would turn the text into the first label that its collation takes for equal, and so miss 'red' beside
    // 'RED'.
    @Override
    public String holds(String quotedName, Object value) {
        if (fieldType == FieldType.SET) {
            return "CAST(CONVERT(" + quotedName + " USING utf8mb4) AS BINARY) = "
                    + Sql.hex(((String) value).getBytes(UTF_8));
        }
        String numbers = IntStream.rangeClosed(0, labels.size())
                .filter(number -> value.equals(number == 0 ? "" : labels.get(number - 1)))
                .mapToObj(Integer::toString)
                .collect(joining(","));
        return numbers.isEmpty() ? "FALSE" : quotedName + " IN (" + numbers + ")";
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return text(number(selected));
    }

    // The server has no index range for "greater than" on an ENUM, but it has one for a list.
    @Override
    public String compare(String quotedName, char operator, byte[] selected) {
        long number = number(selected);
        if (fieldType == FieldType.SET) {
            return "CAST(" + quotedName + " AS UNSIGNED)" + operator + Long.toUnsignedString(number);
        }
        LongStream numbers =
                operator == '=' ? LongStream.of(number) : LongStream.rangeClosed(number + 1, labels.size() + 1);
        return numbers.mapToObj(Long::toString).collect(joining(",", quotedName + " IN (", ")"));
    }

    private static long number(byte[] selected) {
        return Long.parseUnsignedLong(new String(selected, US_ASCII));
    }

    private String text(long number) {
        if (fieldType == FieldType.ENUM) {
            return number == 0 ? "" : label((int) number - 1);
        }
        StringBuilder text = new StringBuilder();
        for (long rest = number; rest != 0; rest &= rest - 1) {
            text.append(text.isEmpty() ? "" : ",").append(label(Long.numberOfTrailingZeros(rest)));
        }
        return text.toString();
    }

    private String label(int index) {
        String label = index < labels.size() ? labels.get(index) : null;
        if (label == null) {
            throw new IllegalArgumentException("label " + (index + 1) + " of column " + name + " is not known");
        }
        return label;
    }
}
