package io.hivesync.mysql.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.testing.ManualClock;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private final ManualClock clock = new ManualClock();
    private final Throttle throttle =
            new Throttle(new CopySettings(2, OptionalLong.of(1000), Optional.empty(), 0), clock);

    private Duration pauseFor(int rows) {
        return Duration.ofNanos(throttle.owed(rows));
    }

    @Test
    void readersShareOneRate() {
        assertThat(pauseFor(250)).hasMillis(250);
        assertThat(pauseFor(250)).hasMillis(500);
    }

    @Test
    void theTimeThatAReadTookCountsTowardsItsRows() {
        clock.advance(Duration.ofMillis(100));

        assertThat(pauseFor(250)).hasMillis(150);
    }

    @Test
    void anIdleHourEarnsOnlyHalfASecond() {
        clock.advance(Duration.ofHours(1));

        assertThat(pauseFor(2000)).hasMillis(1500);
    }
}
