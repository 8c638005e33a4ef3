package io.hivesync.mysql.binlog;

import static io.hivesync.mysql.Mutations.assertSurvives;
import static io.hivesync.mysql.binlog.Events.ROWS;
import static io.hivesync.mysql.binlog.Events.XID;
import static io.hivesync.mysql.binlog.Events.compressed;
import static io.hivesync.mysql.binlog.Events.decoder;
import static io.hivesync.mysql.binlog.Events.event;
import static io.hivesync.mysql.binlog.Events.hex;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class DamagedEventsTest {
    private static final String SET = "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-3:7";

    private static ByteBuffer buffer(byte[] bytes) {
        return Bytes.wrap(bytes, 0, bytes.length);
    }

    private static void readToOffset500(byte[] event) throws Exception {
        try (EventDecoder decoder = decoder(4, event)) {
            while (decoder.position().offset() != 500) {
                decoder.next();
            }
        }
    }

    @Test
    void frames() throws Exception {
        byte[] rows = event(ROWS, 0, "some rows, some rows, and more rows".getBytes(UTF_8));
        List.of(
                        event(4, 0, hex("f401000000000000 622e32")),
                        event(15, 500, new byte[80]),
                        event(41, 0, hex("01 03 622e31  02 03 fcf401  00")),
                        event(40, 500, hex("02 03 fcff00 00  00000000 10 01000000 14000000 00000000 0000 00")),
                        compressed(3, 500, List.of(rows, rows, event(XID, 0, new byte[8]))))
                .forEach(event -> assertSurvives(event, DamagedEventsTest::readToOffset500));
    }

    @Test
    void gtidEvents() {
        byte[] tagged = event(42, 0, hex("02 78 00  00 00  02" + "2502".repeat(16) + "04 0c  06 04 6162"));
        for (byte[] event : List.of(tagged, event(33, 0, hex("00" + "ab".repeat(16) + "0900000000000000")))) {
            assertSurvives(event, bytes -> new MySqlGtids(SET).add(new Event(bytes, 0, bytes.length)));
        }
        assertSurvives(
                event(162, 0, new byte[19]), bytes -> new MariaDbGtids("0-1-5").add(new Event(bytes, 0, bytes.length)));
    }

    @Test
    void gtidSets() {
        for (String text : List.of(SET, SET + ":nightly:4-9," + SET.replace('e', 'a'))) {
            assertSurvives(text.getBytes(UTF_8), bytes -> new MySqlGtids(new String(bytes, UTF_8)).encode());
            assertSurvives(
                    new MySqlGtids(text).encode(),
                    bytes -> MySqlGtids.decode(buffer(bytes)).text());
        }
        assertSurvives("0-1-5,7-2-900".getBytes(UTF_8), bytes -> new MariaDbGtids(new String(bytes, UTF_8)).text());
    }

    @Test
    void mariaDbsCompression() throws Exception {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        stored.write(hex("84 00000190"));
        try (OutputStream zlib = new DeflaterOutputStream(stored)) {
            zlib.write("text".repeat(100).getBytes(UTF_8));
        }
        assertSurvives(stored.toByteArray(), bytes -> Bytes.inflate(buffer(bytes)));
        assertSurvives(stored.toByteArray(), bytes -> Bytes.compressedValue(buffer(bytes), bytes.length));
    }

    /** A type, its metadata and a value. */
    @Test
    void fields() {
        for (String column : List.of("fc 04 02000000 6162", "8d 0001 0200 0061", "fe fe10 01 61", "f6 0402 8101")) {
            assertSurvives(hex(column), bytes -> {
                ByteBuffer in = buffer(bytes);
                Bytes.take(in, Field.read(Bytes.u8(in), in).nextLength(in));
            });
        }
    }
}
