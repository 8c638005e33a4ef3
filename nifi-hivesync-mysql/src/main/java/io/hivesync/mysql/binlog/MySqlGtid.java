package io.hivesync.mysql.binlog;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.UUID;
import java.util.regex.Pattern;

/** The id of one MySQL transaction. */
record MySqlGtid(Series series, long number) {
    private static final int TAGGED_EVENT = 42;
    private static final int TAGGED_VERSION = 1;
    private static final int FLAGS_FIELD = 0;
    private static final int SERVER_FIELD = 1;
    private static final int NUMBER_FIELD = 2;
    private static final int TAG_FIELD = 3;

    /**
     * The transactions that are numbered together.
     *
     * @param tag in lower case; empty for none
     */
    record Series(UUID server, String tag) {
        /** This is the order in which the server prints them. */
        static final Comparator<Series> ORDER = Comparator.<Series, Long>comparing(
                        series -> series.server.getMostSignificantBits(), Long::compareUnsigned)
                .thenComparing(series -> series.server.getLeastSignificantBits(), Long::compareUnsigned)
                .thenComparing(Series::tag);

        private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");

        Series {
            if (!tag.isEmpty() && !TAG.matcher(tag).matches()) {
                throw new IllegalArgumentException("a GTID has a malformed tag");
            }
        }
    }

    static MySqlGtid of(Event gtid) {
        ByteBuffer body = gtid.body();
        if (gtid.type() == TAGGED_EVENT) {
            return tagged(body);
        }
        Bytes.skip(body, 1);
        return new MySqlGtid(new Series(server(body), ""), body.getLong());
    }

    static UUID server(ByteBuffer in) {
        return new UUID(Bytes.bigEndian(in, Long.BYTES), Bytes.bigEndian(in, Long.BYTES));
    }

    static String tag(ByteBuffer in) {
        return Bytes.utf8(in, Math.toIntExact(varying(in)));
    }

    /** The body is a version, a size, the last field that a reader must know, and then numbered fields in order. */
    private static MySqlGtid tagged(ByteBuffer body) {
        expect(body, TAGGED_VERSION);
        varying(body);
        varying(body);
        expect(body, FLAGS_FIELD);
        varying(body);
        expect(body, SERVER_FIELD);
        ByteBuffer server = ByteBuffer.allocate(2 * Long.BYTES);
        while (server.hasRemaining()) {
            server.put((byte) varying(body));
        }
        expect(body, NUMBER_FIELD);
        // The lowest bit is a sign, and numbers are positive.
        long number = varying(body) >>> 1;
        expect(body, TAG_FIELD);
        return new MySqlGtid(new Series(server(server.flip()), tag(body)), number);
    }

    private static void expect(ByteBuffer in, int value) {
        if (varying(in) != value) {
            throw new IllegalArgumentException("a tagged GTID has an unknown layout");
        }
    }

    /** Reads an integer whose first byte ends in as many one bits as there are further bytes. */
    private static long varying(ByteBuffer in) {
        int first = Bytes.u8(in);
        int further = Integer.numberOfTrailingZeros(~first);
        long rest = Bytes.littleEndian(in, further);
        return further == Long.BYTES ? rest : (rest << Byte.SIZE | first) >>> (further + 1);
    }
}
