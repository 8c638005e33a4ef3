package io.hivesync.mysql.capture.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Operation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UncheckedKeysTest {
    private final UncheckedKeys keys = new UncheckedKeys();

    @Test
    void onlyADeleteOfAKeyThatMayHaveADuplicateIsChecked() {
        keys.note(Operation.INSERT, "new");
        keys.note(Operation.UPDATE, "old");
        keys.note(Operation.DELETE, "old");
        keys.note(Operation.DELETE, "new");

        assertThat(keys.question().deleted()).containsExactly("new");
        assertThat(keys.question().inserted()).isEmpty();
    }

    @Test
    void aDeleteWhileTheSourceIsAskedOutlastsTheAnswer() {
        keys.note(Operation.INSERT, "twice");
        UncheckedKeys.Question question = keys.question();
        keys.note(Operation.DELETE, "twice");
        assertThat(keys.isStillDeleted("twice", question)).isFalse();
        keys.settle(question);

        assertThat(keys.hasDeletes()).isTrue();
        keys.settle(keys.question());
        assertThat(keys.isOpen()).isFalse();
    }

    @Test
    void tooManyInsertsLeaveAllKeysUncheckedAndTooManyDeletesCannotBeNoted() {
        IntStream.range(0, 60_000).forEach(key -> keys.note(Operation.INSERT, key + ":"));

        assertThat(keys.question().all()).isTrue();
        assertThat(IntStream.range(60_000, 120_000)
                        .filter(key -> keys.note(Operation.DELETE, key + ":"))
                        .count())
                .isEqualTo(50_000);
    }
}
