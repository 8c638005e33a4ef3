package io.hivesync.verify;

import io.hivesync.util.Backoff;
import java.time.Duration;
import java.time.Instant;

/** Waits for the flow. Each wait that runs out halves the next, so a flow that is stuck holds a run up for twice the time at most. */
final class Patience {
    private static final Duration FIRST_POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    /** Something to wait for. */
    interface Condition<E extends Exception> {
        boolean holds() throws E, Unchecked;
    }

    private Duration allowed;

    Patience(Duration allowed) {
        this.allowed = allowed;
    }

    <E extends Exception> void await(String lateness, Condition<E> condition)
            throws E, Unchecked, InterruptedException {
        Instant end = Instant.now().plus(allowed);
        Backoff polls = new Backoff(FIRST_POLL, LONGEST_POLL);
        while (!condition.holds()) {
            if (Instant.now().isAfter(end)) {
                allowed = allowed.dividedBy(2);
                throw new Unchecked(lateness + " If the flow is only slow, raise Max Wait Time.");
            }
            Thread.sleep(polls.failed(Instant.now()).toMillis());
        }
    }
}
