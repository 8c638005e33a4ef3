package io.hivesync.util;

import java.time.Duration;
import java.time.Instant;

/** Waits that double with each failure, up to a limit. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration next;
    private Instant until = Instant.MIN;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    /** Returns the waits after a failed write: one second at first, and half a minute at most. */
    public static Backoff ofWrites() {
        return new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    }

    /** Starts the next wait and returns its length. */
    public Duration failed(Instant now) {
        Duration wait = next;
        until = now.plus(wait);
        next = wait.multipliedBy(2).compareTo(longest) > 0 ? longest : wait.multipliedBy(2);
        return wait;
    }

    public void succeeded() {
        next = first;
        until = Instant.MIN;
    }

    public boolean isWaiting(Instant now) {
        return now.isBefore(until);
    }
}
