package io.hivesync.mysql.value;

import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** Reads bytes, spatial values and vectors. */
record BinaryCodec(boolean padded, boolean vector, boolean spatial) implements ValueCodec {
    private static final Set<FieldType> VARIABLE =
            EnumSet.of(FieldType.VARCHAR, FieldType.BLOB, FieldType.GEOMETRY, FieldType.VECTOR);

    @Override
    public boolean matches(Field field) {
        return padded
                ? field.type() == FieldType.STRING
                : VARIABLE.contains(field.type().uncompressed());
    }

    // The binlog leaves out the zeros at the end of a BINARY.
    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        byte[] bytes = field.type().isCompressed() ? Bytes.compressedValue(row, length) : Bytes.take(row, length);
        return padded ? Arrays.copyOf(bytes, field.size()) : bytes;
    }

    // The driver does not know the VECTOR type.
    @Override
    public String select(String quotedName) {
        return vector ? "CAST(" + quotedName + " AS BINARY)" : quotedName;
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return selected;
    }

    // Without the cast, the server would parse the bytes as a geometry, and refuse the empty value that a NOT NULL
    // column gets by default.
    @Override
    public String compare(String quotedName, char operator, byte[] selected) {
        return (spatial ? "CAST(" + quotedName + " AS BINARY)" : quotedName) + operator + literal(selected);
    }

    @Override
    public String literal(byte[] selected) {
        return Sql.hex(selected);
    }
}
