package io.hivesync.mysql.binlog;

import static io.hivesync.mysql.binlog.Events.QUERY;
import static io.hivesync.mysql.binlog.Events.ROWS;
import static io.hivesync.mysql.binlog.Events.XID;
import static io.hivesync.mysql.binlog.Events.compressed;
import static io.hivesync.mysql.binlog.Events.decoder;
import static io.hivesync.mysql.binlog.Events.event;
import static io.hivesync.mysql.binlog.Events.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.mysql.CaptureException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventDecoderTest {
    private static final long FOUR_GIB = 1L << 32;
    private static final byte[] BODY = new byte[11];

    private static List<String> read(EventDecoder decoder, int count) throws SQLException {
        List<String> seen = new ArrayList<>();
        while (seen.size() < count) {
            seen.add(decoder.next().kind() + " " + decoder.position().offset());
        }
        return seen;
    }

    /** Among them are the row and LOAD DATA events of servers before 5.1, which do hold changes. */
    @ParameterizedTest
    @ValueSource(ints = {0, 6, 10, 12, 20, 21, 22, 43, 159, 172, 255})
    void anEventOfUnknownTypeStopsTheFlow(int type) throws Exception {
        byte[] unknown = event(type, 130, BODY);
        for (byte[] event : List.of(unknown, compressed(3, 130, List.of(unknown)))) {
            assertThatThrownBy(decoder(100, event)::next)
                    .isInstanceOf(CaptureException.class)
                    .hasMessageContainingAll("db:3306", "unknown type " + type, "bin.000001:130", "Upgrade");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 101})
    void anUnknownEventThatIsMarkedAsIgnorableIsPassedOver(int type) throws Exception {
        byte[] marked = event(type, 130, BODY);
        marked[17] = (byte) 0x80;

        assertThat(read(decoder(100, marked, event(XID, 160, BODY)), 2)).containsExactly("FILLER 130", "COMMIT 160");
    }

    @Test
    void aStatementsSettingsAreReadPastMariaDbsDefaultCollations() throws Exception {
        String status = "83 02 2d000009 21000008  04 0800 0800 2d00  05 03 555443";
        byte[] body = hex("01000000 00000000 00 0000 1600" + status + "00 78");

        QueryEvent query = QueryEvent.of(decoder(4, event(QUERY, 0, body)).next());

        assertThat(query.collations().client()).isEqualTo(8);
        assertThat(query.timeZone()).isEqualTo("UTC");
        assertThat(query.serverText()).isEqualTo("x");
    }

    @Test
    void thePositionPassesACompressedTransactionWithItsLastEvent() throws Exception {
        byte[] payload = compressed(3, 500, List.of(event(QUERY, 0, BODY), event(ROWS, 77, BODY), event(XID, 0, BODY)));

        assertThat(read(decoder(100, payload, event(QUERY, 530, BODY)), 4))
                .containsExactly("QUERY 100", "INSERT_ROWS 100", "COMMIT 500", "QUERY 530");
    }

    @Test
    void readsAPayloadThatIsNotCompressed() throws Exception {
        byte[] inner = event(XID, 0, BODY);
        byte[] body = Arrays.copyOf(hex("02 03 fcff00  00"), 6 + inner.length);
        System.arraycopy(inner, 0, body, 6, inner.length);

        assertThat(read(decoder(100, event(40, 500, body)), 1)).containsExactly("COMMIT 500");
    }

    @Test
    void unpacksMoreThanAnArrayCouldHold() throws Exception {
        int count = 2100;
        EventDecoder decoder =
                decoder(4, compressed(1, 500, Collections.nCopies(count, event(ROWS, 0, new byte[1 << 20]))));

        assertThat(read(decoder, count)).containsOnlyOnce("INSERT_ROWS 500").endsWith("INSERT_ROWS 500");
    }

    @Test
    void aPayloadThatEndsInsideAnEventIsNamed() throws Exception {
        byte[] payload = compressed(3, 500, List.of(Arrays.copyOf(event(ROWS, 0, BODY), 25)));

        assertThatThrownBy(decoder(100, payload)::next)
                .isInstanceOf(CaptureException.class)
                .hasMessageContainingAll("bin.000001:100", "ends inside an event");
    }

    @Test
    void countsOnWhereOffsetsWrapOrAreLeftOut() throws Exception {
        EventDecoder decoder = decoder(
                FOUR_GIB - 60,
                event(ROWS, 0, BODY),
                event(XID, FOUR_GIB, BODY),
                event(27, 0, BODY),
                event(QUERY, 30, BODY));

        assertThat(read(decoder, 4))
                .containsExactly(
                        "INSERT_ROWS " + (FOUR_GIB - 30),
                        "COMMIT " + FOUR_GIB,
                        "HEARTBEAT " + FOUR_GIB,
                        "QUERY " + (FOUR_GIB + 30));
    }

    @Test
    void theNewerHeartbeatGivesAWholeOffset() throws Exception {
        byte[] heartbeat = event(41, 7, hex("01 03 622e31  02 09 fe0700000002000000  00"));

        assertThat(read(decoder(4, heartbeat), 1)).containsExactly("HEARTBEAT " + (2 * FOUR_GIB + 7));
    }
}
