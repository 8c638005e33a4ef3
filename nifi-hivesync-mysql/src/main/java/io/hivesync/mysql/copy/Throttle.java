package io.hivesync.mysql.copy;

import io.hivesync.util.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Holds the copies of all tables together to Max Copy Rate. Any thread may call it. */
final class Throttle {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    // The time that a read took counts towards its rows, up to this much.
    private static final long CREDIT = SECOND / 2;

    private final CopySettings settings;
    private final Clock clock;
    private long paidUntil;

    Throttle(CopySettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.paidUntil = clock.nanos();
    }

    boolean isOn() {
        return settings.rowsPerSecond().isPresent();
    }

    /** Returns the most rows to read between two pauses, so that no pause is long. */
    long stride() {
        return Math.max(1, settings.rowsPerSecond().orElse(Long.MAX_VALUE) / 2 / settings.connections());
    }

    /** Pauses for rows that have been read. */
    void pay(long rows) throws InterruptedException {
        if (isOn()) {
            TimeUnit.NANOSECONDS.sleep(owed(rows));
        }
    }

    /** Counts rows that have been read, and returns how many nanoseconds the reader must pause for them. */
    synchronized long owed(long rows) {
        long now = clock.nanos();
        long owed = Math.max(paidUntil - now, -CREDIT)
                + rows * SECOND / settings.rowsPerSecond().orElseThrow();
        paidUntil = now + owed;
        return owed;
    }
}
