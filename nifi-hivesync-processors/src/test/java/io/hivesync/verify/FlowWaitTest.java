package io.hivesync.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.testing.ManualClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlowWaitTest {
    private final ManualClock clock = new ManualClock();
    private final FlowWait wait = new FlowWait(Duration.ofMinutes(4), clock);
    private int polls;

    /** Each poll takes a minute. */
    private boolean holdsAtPoll(int number) {
        clock.advance(Duration.ofMinutes(1));
        return ++polls == number;
    }

    private int pollsUntilItTimesOut() {
        polls = 0;
        assertThatThrownBy(() -> wait.until("The sink is behind.", () -> holdsAtPoll(-1)))
                .isInstanceOf(CannotCompare.class)
                .hasMessage("The sink is behind. If the flow is only slow, raise Max Wait Time.");
        return polls;
    }

    @Test
    void eachTimeoutHalvesTheNextWait() {
        assertThat(List.of(pollsUntilItTimesOut(), pollsUntilItTimesOut(), pollsUntilItTimesOut()))
                .containsExactly(4, 2, 1);
    }

    @Test
    void aWaitThatEndsInTimeCostsTheNextNothing() throws Exception {
        wait.until("The sink is behind.", () -> holdsAtPoll(3));

        assertThat(pollsUntilItTimesOut()).isEqualTo(4);
    }
}
