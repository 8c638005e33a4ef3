package io.hivesync.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Steps through Avro's binary encoding. Avro's own decoder copies each string, and does not tell its position. */
final class AvroCursor {
    final byte[] bytes;
    int position;

    AvroCursor(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    /** Reads the branch of a union of null and a type. */
    boolean isPresent() {
        return Objects.checkIndex(integer(), 2) == 1;
    }

    long integer() {
        long zigzag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            zigzag |= (long) (next & 0x7f) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
    }

    boolean flag() {
        return bytes[position++] == 1;
    }

    double real(ColumnType type) {
        ByteBuffer buffer =
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(position);
        double value = type == ColumnType.FLOAT ? buffer.getFloat() : buffer.getDouble();
        position = buffer.position();
        return value;
    }

    /** Moves past a string and returns where its bytes start. They end at the new position. */
    int string() {
        int length = Math.toIntExact(integer());
        position = Objects.checkFromIndexSize(position, length, bytes.length) + length;
        return position - length;
    }

    String text() {
        int start = string();
        return new String(bytes, start, position - start, UTF_8);
    }

    @Nullable
    Object value(ColumnType type) {
        if (!isPresent()) {
            return null;
        }
        return switch (type) {
            case BOOLEAN -> (Object) flag();
            case TINYINT, SMALLINT, INT -> (Object) (int) integer();
            case BIGINT -> (Object) integer();
            case FLOAT -> (Object) (float) real(type);
            case DOUBLE -> (Object) real(type);
            case BINARY -> Arrays.copyOfRange(bytes, string(), position);
            case DECIMAL, TEXT, DATE, DATETIME, TIMESTAMP -> text();
        };
    }
}
