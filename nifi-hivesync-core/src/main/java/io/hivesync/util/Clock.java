package io.hivesync.util;

import java.time.Instant;

/** The source of time. Code that decides by time takes one, so that a test can move it. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public long nanos() {
            return System.nanoTime();
        }
    };

    /** Returns the time of day, which jumps when the machine's clock is set. */
    Instant now();

    /** Returns a count of nanoseconds that never jumps. Only the difference of two counts has a meaning. */
    long nanos();
}
