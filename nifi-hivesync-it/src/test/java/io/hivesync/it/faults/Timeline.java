package io.hivesync.it.faults;

import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Prints how far a long test is. */
final class Timeline {
    private final Instant start = Instant.now();

    void note(String line) {
        Duration passed = Duration.between(start, Instant.now());
        System.out.printf(Locale.ROOT, "[%d:%02d] %s%n", passed.toMinutes(), passed.toSecondsPart(), line);
    }

    static void pass(Duration time) throws IOException {
        Poll.within(time, () -> false);
    }
}
