package io.hivesync.it.support;

import java.time.Duration;

/** How long a component may take to stop while its server hangs. */
public final class StopLimit {
    private static final Duration PROMISED = Duration.ofSeconds(10);
    private static final Duration BELOW_EVERY_TIMEOUT = Duration.ofSeconds(25);

    /**
     * A long run holds the product to its promise, and so needs a machine that does nothing else. Any other run must pass on a busy
     * machine, and shows that the stop did not wait for a connection to time out.
     */
    public static final Duration LONGEST = LongTest.ENABLED ? PROMISED : BELOW_EVERY_TIMEOUT;

    private StopLimit() {}
}
