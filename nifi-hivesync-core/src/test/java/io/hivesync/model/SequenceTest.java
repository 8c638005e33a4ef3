package io.hivesync.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SequenceTest {
    @Test
    void textSortsAsSequencesDoAndReadsBack() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Sequence one = any(random);
            Sequence other = any(random);
            assertThat(Integer.signum(one.toString().compareTo(other.toString())))
                    .isEqualTo(Integer.signum(one.compareTo(other)));
            assertThat(Sequence.parse(one.toString())).isEqualTo(one);
        }
    }

    private static Sequence any(Random random) {
        return new Sequence(
                random.nextInt(2),
                random.nextLong() >>> (16 + random.nextInt(48)),
                random.nextLong() >>> (1 + random.nextInt(63)));
    }

    @Test
    void copiesFallBetweenTwoTransactions() {
        Sequence lastChange = new Sequence(1, 9, 5_000_000_000L);
        Sequence copy = lastChange.nextCopy();

        assertThat(List.of(
                        lastChange, copy.previous(), copy, copy.endOfCopy(), copy.nextCopy(), new Sequence(1, 10, 0)))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
