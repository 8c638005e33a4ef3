package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hivesync.model.ColumnType;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Reads integers of every width, BIT and YEAR. */
final class IntegerCodec implements ValueCodec {
    private static final int YEAR_BASE = 1900;

    private final ColumnType type;
    private final FieldType fieldType;
    private final boolean unsigned;

    IntegerCodec(SourceType column) {
        type = column.columnType();
        unsigned = column.unsigned();
        fieldType = switch (column.name()) {
            case "tinyint" -> FieldType.TINY;
            case "smallint" -> FieldType.SHORT;
            case "mediumint" -> FieldType.INT24;
            case "int" -> FieldType.LONG;
            case "bit" -> FieldType.BIT;
            case "year" -> FieldType.YEAR;
            default -> FieldType.LONGLONG;
        };
    }

    @Override
    public boolean matches(Field field) {
        return field.type() == fieldType;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        if (fieldType == FieldType.BIT) {
            return box(Bytes.bigEndian(row, length));
        }
        long bits = Bytes.littleEndian(row, length);
        if (fieldType == FieldType.YEAR) {
            return box(bits == 0 ? 0 : YEAR_BASE + bits);
        }
        int spare = Long.SIZE - Byte.SIZE * length;
        return box(unsigned ? bits : bits << spare >> spare);
    }

    @Override
    public String select(String quotedName) {
        return "CONCAT(" + (fieldType == FieldType.BIT ? "CAST(" + quotedName + " AS UNSIGNED)" : quotedName) + ")";
    }

    @Override
    public Object fromSelect(byte[] selected) {
        String text = new String(selected, US_ASCII);
        return box(type == ColumnType.DECIMAL ? Long.parseUnsignedLong(text) : Long.parseLong(text));
    }

    @Override
    public String literal(byte[] selected) {
        return new BigInteger(new String(selected, US_ASCII)).toString();
    }

    private Object box(long value) {
        return switch (type) {
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case BIGINT -> Long.valueOf(value);
            case DECIMAL -> Long.toUnsignedString(value);
            default -> Integer.valueOf((int) value);
        };
    }
}
