package io.hivesync.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.mysql.FilePosition;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtidsTest {
    private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String B = "ffffffff-0000-11e1-9e33-c80aa9429562";

    @Test
    void keepsGapsAndJoinsNeighbours() {
        assertThat(new MySqlGtids(A + ":1-3:7:4-5,\n" + B + ":9").text()).isEqualTo(A + ":1-5:7," + B + ":9");
    }

    @Test
    void namesWhatAnotherSetLacks() {
        MySqlGtids read = new MySqlGtids(A + ":1-20:30:t:4," + B + ":9");

        assertThat(read.without(new MySqlGtids(A + ":2-5:8:20-25:40:t:1-9")).text())
                .isEqualTo(A + ":1:6-7:9-19:30," + B + ":9");
        assertThat(read.without(read).text()).isEmpty();
    }

    @Test
    void aHigherNumberOfAnotherServerDoesNotStandInForAMariaDbGtid() {
        assertThat(new MariaDbGtids("0-1-10,1-1-5,2-1-1")
                        .missingFrom("0-1-8,0-2-20,1-1-7,1-2-9")
                        .text())
                .isEqualTo("0-1-10,2-1-1");
    }

    private static Event gtid(int domain, int number) {
        byte[] event = Events.event(162, 0, Events.hex("%02x00000000000000 %02x000000 00".formatted(number, domain)));
        return new Event(event, 0, event.length);
    }

    @Test
    void aMariaDbGtidThatIsUsedAgainIsAmbiguousUntilAHigherOneFollows() {
        MariaDbGtids gtids = new MariaDbGtids("0-1-90");
        gtids.add(gtid(0, 5));
        gtids.add(gtid(0, 6));
        assertThat(gtids.text()).isEqualTo("0-1-6;0-1-90");
        assertThat(new MariaDbGtids(gtids.text()).isAmbiguous()).isTrue();

        gtids.add(gtid(0, 91));
        assertThat(gtids.text()).isEqualTo("0-1-91");
    }

    @Test
    void aDeletedDomainIsAskedOnlyOfAServerThatStillHasIt() {
        MariaDbGtids gtids = new MariaDbGtids("0-1-9,7-1-3,8-1-1");
        gtids.retireAllBut(Set.of(0L), "0-1-9,8-1-2");

        assertThat(gtids.text()).isEqualTo("0-1-9,8-1-1;7-1-3");
        assertThat(gtids.isAmbiguous()).isFalse();
        assertThat(gtids.withDeleted(Set.of(0L)).text()).isEqualTo("0-1-9,8-1-1");
        assertThat(gtids.withDeleted(Set.of(0L, 7L)).text()).isEqualTo("0-1-9,7-1-3,8-1-1");
    }

    @Test
    void holdsTheSameNumbersAsAPlainSet() {
        Random random = new Random(3);
        for (int trial = 0; trial < 500; trial++) {
            StringBuilder text = new StringBuilder(A);
            BitSet numbers = new BitSet();
            for (int range = 0; range < 6; range++) {
                int first = 1 + random.nextInt(30);
                int last = first + random.nextInt(5);
                text.append(':').append(first).append('-').append(last);
                numbers.set(first, last + 1);
            }
            StringBuilder expected = new StringBuilder(A);
            for (int first = numbers.nextSetBit(0);
                    first >= 0;
                    first = numbers.nextSetBit(numbers.nextClearBit(first))) {
                int last = numbers.nextClearBit(first) - 1;
                expected.append(':').append(first).append(last == first ? "" : "-" + last);
            }
            assertThat(new MySqlGtids(text.toString()).text()).isEqualTo(expected.toString());
        }
    }

    @Test
    void numbersEachTagApart() {
        MySqlGtids typed = new MySqlGtids(
                " " + B + ":z:4 ,\r\n" + A.toUpperCase(Locale.ROOT) + ": Nightly :1:3 - 4:_a:2," + A + ":1-3,");

        assertThat(typed.text()).isEqualTo(A + ":1-3:_a:2:nightly:1:3-4," + B + ":z:4");
        assertThat(typed.containsAll(new MySqlGtids(A + ":2:nightly:4"))).isTrue();
        assertThat(typed.containsAll(new MySqlGtids(A + ":nightly:2"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ":", ":tag", ":0", ":5-4", ":1::2", ":9tag:1", ":a-b:1", ":99999999999999999999", "0:1"})
    void refusesMalformedText(String rest) {
        assertThat(MySqlGtids.isValid(A + rest)).isFalse();
    }

    @Test
    void usesTheFormWithTagsOnlyWhereThereAreSome() {
        String server = A.replace("-", "");
        String oneRange = "0100000000000000" + "0200000000000000" + "0400000000000000";
        Map.of(
                        A + ":2-3", "0100000000000000" + server + oneRange,
                        A + ":2-3:ab:2-3", "0102000000000001" + server + "00" + oneRange + server + "046162" + oneRange)
                .forEach((text, hex) -> {
                    byte[] binary = HexFormat.of().parseHex(hex);
                    assertThat(new MySqlGtids(text).encode()).isEqualTo(binary);
                    assertThat(MySqlGtids.decode(Bytes.wrap(binary, 0, binary.length))
                                    .text())
                            .isEqualTo(text);
                });
    }

    @Test
    void fileNumbersCompareAsNumbers() {
        assertThat(new FilePosition("bin.1000000", 4).hasReached(new FilePosition("bin.999999", 900)))
                .isTrue();
        assertThat(new FilePosition("bin.999999", 900).hasReached(new FilePosition("bin.1000000", 4)))
                .isFalse();
    }
}
