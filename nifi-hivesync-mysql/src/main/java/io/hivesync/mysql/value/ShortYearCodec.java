package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;

/** Reads MariaDB's YEAR(2) as the last two digits that SELECT prints. It is stored and ordered like any YEAR. */
final class ShortYearCodec implements ValueCodec {
    private static final int YEAR_BASE = 1900;
    private static final int CENTURY = 100;

    @Override
    public boolean matches(Field field) {
        return field.type() == FieldType.YEAR;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return Bytes.u8(row) % CENTURY;
    }

    @Override
    public byte[] asSelected(ByteBuffer cell, Field field) {
        return Integer.toString(YEAR_BASE + Bytes.u8(cell)).getBytes(US_ASCII);
    }

    // Only the whole year tells two keys apart and says which comes first.
    @Override
    public String select(String quotedName) {
        return "CONCAT(YEAR(" + quotedName + "))";
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return year(selected) % CENTURY;
    }

    @Override
    public String compare(String quotedName, char operator, byte[] selected) {
        return "YEAR(" + quotedName + ")" + operator + year(selected);
    }

    @Override
    public String holds(String quotedName, Object value) {
        return quotedName + " + 0 = " + (Integer) value;
    }

    private static int year(byte[] selected) {
        return Integer.parseInt(new String(selected, US_ASCII));
    }
}
