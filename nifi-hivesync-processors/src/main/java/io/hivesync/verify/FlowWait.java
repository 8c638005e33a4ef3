package io.hivesync.verify;

import io.hivesync.util.Alarm;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
import java.time.Duration;

/**
 * Waits for capture or the sink to catch up. Each wait that times out halves the limit of the next, so a flow that is stuck holds a
 * run up for twice Max Wait Time at most, however many tables there are.
 */
final class FlowWait {
    private static final Duration FIRST_POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(1);

    interface Condition<E extends Exception> {
        boolean holds() throws E, CannotCompare;
    }

    private final Clock clock;
    private Duration limit;

    FlowWait(Duration limit, Clock clock) {
        this.limit = limit;
        this.clock = clock;
    }

    /** Polls until the condition holds. If the time runs out first, {@code reason} begins the message of the exception. */
    <E extends Exception> void until(String reason, Condition<E> condition)
            throws E, CannotCompare, InterruptedException {
        Alarm timeout = new Alarm(clock).set(limit);
        Backoff polls = new Backoff(FIRST_POLL, LONGEST_POLL);
        while (!condition.holds()) {
            if (timeout.isDue()) {
                limit = limit.dividedBy(2);
                throw new CannotCompare(reason + " If the flow is only slow, raise Max Wait Time.");
            }
            Thread.sleep(polls.failed(clock.now()).toMillis());
        }
    }
}
