package io.hivesync.mysql.binlog;

import java.nio.ByteBuffer;

/**
 * A column as a table map describes it.
 *
 * @param size by type: the most bytes of a string, the bytes of a length prefix, the bits, or the digits of a decimal
 * @param scale the digits after the point, of a decimal or a time
 */
public record Field(FieldType type, int size, int scale) {
    private static final int DIGITS_PER_WORD = 9;
    // These are indexed by the number of digits after the point.
    private static final int[] OLD_TIME_BYTES = {3, 4, 4, 5, 5, 5, 6};
    private static final int[] OLD_DATETIME_BYTES = {8, 6, 6, 7, 7, 7, 8};

    static Field read(int code, ByteBuffer metadata) {
        FieldType type = FieldType.of(code);
        int first = type.metadataLength() > 0 ? Bytes.u8(metadata) : 0;
        int second = type.metadataLength() > 1 ? Bytes.u8(metadata) : 0;
        return switch (type) {
            case VARCHAR, COMPRESSED_VARCHAR -> new Field(type, first | second << Byte.SIZE, 0);
            case BIT -> new Field(type, first + second * Byte.SIZE, 0);
            case DECIMAL -> new Field(type, first, second);
            case TIMESTAMP, DATETIME, TIME -> new Field(type, 0, first);
            // The real type comes first, and lends two of its bits to lengths above 255.
            case STRING, ENUM, SET -> new Field(FieldType.of(first | 0x30), second | (~first & 0x30) << 4, 0);
            default -> new Field(type, first, 0);
        };
    }

    /** Reads past the next value's length prefix, if it has one, and returns the value's length. */
    public int nextLength(ByteBuffer row) {
        return switch (type) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE -> 3;
            case LONG, FLOAT -> 4;
            case LONGLONG, DOUBLE -> 8;
            case OLD_TIME -> OLD_TIME_BYTES[scale];
            case OLD_DATETIME -> OLD_DATETIME_BYTES[scale];
            case TIME -> 3 + fractionBytes();
            case TIMESTAMP, OLD_TIMESTAMP -> 4 + fractionBytes();
            case DATETIME -> 5 + fractionBytes();
            case BIT -> (size + 7) / Byte.SIZE;
            case ENUM, SET -> size;
            case DECIMAL -> bytesOfDigits(size - scale) + bytesOfDigits(scale);
            case VARCHAR, COMPRESSED_VARCHAR, STRING -> size > 255 ? Bytes.u16(row) : Bytes.u8(row);
            case BLOB, COMPRESSED_BLOB, GEOMETRY, JSON, VECTOR -> Math.toIntExact(Bytes.littleEndian(row, size));
        };
    }

    public int fractionBytes() {
        return (scale + 1) / 2;
    }

    /** A decimal packs nine digits into four bytes, and two into each byte of what is left. */
    public static int bytesOfDigits(int digits) {
        return digits / DIGITS_PER_WORD * Integer.BYTES + (digits % DIGITS_PER_WORD + 1) / 2;
    }
}
