package io.hivesync.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Reads the binlog's integers and strings from a little-endian buffer. */
public final class Bytes {
    private static final int LENGTH_BYTES = 0x07;
    private static final int BARE_DEFLATE = 0x08;

    private Bytes() {}

    public static ByteBuffer wrap(byte[] bytes, int offset, int length) {
        return ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static int u8(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    public static int u16(ByteBuffer in) {
        return Short.toUnsignedInt(in.getShort());
    }

    public static long littleEndian(ByteBuffer in, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value |= (long) u8(in) << (Byte.SIZE * i);
        }
        return value;
    }

    public static long bigEndian(ByteBuffer in, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << Byte.SIZE | u8(in);
        }
        return value;
    }

    public static int packedInt(ByteBuffer in) {
        return Math.toIntExact(packedLong(in));
    }

    static long packedLong(ByteBuffer in) {
        int first = u8(in);
        return switch (first) {
            case 252 -> u16(in);
            case 253 -> littleEndian(in, 3);
            case 254 -> in.getLong();
            default -> first;
        };
    }

    public static byte[] take(ByteBuffer in, int length) {
        int start = in.position();
        skip(in, length);
        byte[] bytes = new byte[length];
        in.get(start, bytes);
        return bytes;
    }

    public static String utf8(ByteBuffer in, int length) {
        return new String(take(in, length), UTF_8);
    }

    public static void skip(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        in.position(in.position() + length);
    }

    /** Reads a zero-terminated list of fields, each a number, a length and a value, and returns the wanted value. */
    static ByteBuffer numberedField(ByteBuffer in, int wanted) {
        byte[] value = {};
        for (int number = packedInt(in); number != 0; number = packedInt(in)) {
            byte[] field = take(in, packedInt(in));
            value = number == wanted ? field : value;
        }
        return wrap(value, 0, value.length);
    }

    /** Reads a value of a COMPRESSED column. A value that would not shrink is stored as it is, behind a zero byte. */
    public static byte[] compressedValue(ByteBuffer row, int length) {
        if (length == 0) {
            return new byte[0];
        }
        ByteBuffer stored = wrap(take(row, length), 0, length);
        ByteBuffer value = stored.get(0) == 0 ? stored.position(1) : inflate(stored);
        return take(value, value.remaining());
    }

    /** Returns the length that {@link #inflate} would give, without unpacking anything. */
    static long inflatedLength(ByteBuffer in) {
        return bigEndian(in, u8(in) & LENGTH_BYTES);
    }

    /** Unpacks the rest of the buffer from MariaDB's compressed form: a header, the length, then zlib. */
    static ByteBuffer inflate(ByteBuffer in) {
        int header = u8(in);
        int length = Math.toIntExact(bigEndian(in, header & LENGTH_BYTES));
        InputStream stored = new ByteArrayInputStream(take(in, in.remaining()));
        Inflater inflater = new Inflater((header & BARE_DEFLATE) != 0);
        try (InputStream zlib = new InflaterInputStream(stored, inflater)) {
            // This allocates only what is really there, so a damaged length cannot fill the heap.
            byte[] bytes = zlib.readNBytes(length);
            if (bytes.length < length) {
                throw new IllegalArgumentException("compressed data is shorter than it states");
            }
            return wrap(bytes, 0, length);
        } catch (IOException e) {
            throw new IllegalArgumentException("compressed data is damaged", e);
        } finally {
            inflater.end();
        }
    }
}
