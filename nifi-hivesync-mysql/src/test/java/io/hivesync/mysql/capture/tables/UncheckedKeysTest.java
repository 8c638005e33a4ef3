package io.hivesync.mysql.capture.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Operation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UncheckedKeysTest {
    private final UncheckedKeys doubts = new UncheckedKeys();

    @Test
    void onlyADeleteOfAKeyThatMayHaveADuplicateIsDoubted() {
        doubts.note(Operation.INSERT, "new");
        doubts.note(Operation.UPDATE, "old");
        doubts.note(Operation.DELETE, "old");
        doubts.note(Operation.DELETE, "new");

        assertThat(doubts.question().deleted()).containsExactly("new");
        assertThat(doubts.question().inserted()).isEmpty();
    }

    @Test
    void aDeleteWhileTheSourceIsAskedOutlastsTheAnswer() {
        doubts.note(Operation.INSERT, "twice");
        UncheckedKeys.Question question = doubts.question();
        doubts.note(Operation.DELETE, "twice");
        assertThat(doubts.isStillDeleted("twice", question)).isFalse();
        doubts.settle(question);

        assertThat(doubts.hasDeletes()).isTrue();
        doubts.settle(doubts.question());
        assertThat(doubts.isOpen()).isFalse();
    }

    @Test
    void tooManyInsertsCastDoubtOnAllKeysAndTooManyDeletesCannotBeNoted() {
        IntStream.range(0, 60_000).forEach(key -> doubts.note(Operation.INSERT, key + ":"));

        assertThat(doubts.question().all()).isTrue();
        assertThat(IntStream.range(60_000, 120_000)
                        .filter(key -> doubts.note(Operation.DELETE, key + ":"))
                        .count())
                .isEqualTo(50_000);
    }
}
