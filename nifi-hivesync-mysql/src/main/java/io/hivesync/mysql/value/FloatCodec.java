package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;

/** Reads FLOAT and DOUBLE. Negative zero reads as zero, since SELECT does not always show its sign. */
record FloatCodec(FieldType fieldType) implements ValueCodec {

    @Override
    public boolean matches(Field field) {
        return field.type() == fieldType;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return box(fieldType == FieldType.FLOAT ? row.getFloat() : row.getDouble());
    }

    // A FLOAT prints with six digits only, and a DOUBLE(m,d) with d; a computed double prints in full.
    @Override
    public String select(String quotedName) {
        return "CONCAT(" + quotedName + " * 1e0)";
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return box(Double.parseDouble(new String(selected, US_ASCII)));
    }

    @Override
    public String literal(byte[] selected) {
        String text = Double.toString(Double.parseDouble(new String(selected, US_ASCII)));
        return text.contains("E") ? text : text + "E0";
    }

    private Object box(double value) {
        if (fieldType == FieldType.FLOAT) {
            return (float) value + 0f;
        }
        return value + 0d;
    }
}
