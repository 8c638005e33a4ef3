package io.hivesync.util;

import java.time.Duration;

/** Says when a wait is over. A new alarm is due at once. Setting the machine's clock does not affect it. */
public final class Alarm {
    private final Clock clock;
    private volatile long dueAt;

    public Alarm(Clock clock) {
        this.clock = clock;
        this.dueAt = clock.nanos();
    }

    public Alarm set(Duration wait) {
        dueAt = clock.nanos() + wait.toNanos();
        return this;
    }

    public boolean isDue() {
        return clock.nanos() - dueAt >= 0;
    }

    /** Returns whether the alarm is due, and if so sets it again. It suits work that one thread repeats. */
    public boolean every(Duration period) {
        boolean due = isDue();
        if (due) {
            set(period);
        }
        return due;
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, dueAt - clock.nanos()));
    }
}
