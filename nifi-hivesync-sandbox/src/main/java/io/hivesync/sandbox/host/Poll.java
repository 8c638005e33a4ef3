package io.hivesync.sandbox.host;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Duration;

/** Waits for something that gives no signal. */
public final class Poll {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 100;

    private Poll() {}

    /** A question that is asked again until the answer is yes. */
    public interface Condition {
        boolean holds() throws IOException, SQLException;
    }

    /** Fails with "Waited ... for {@code what}" when the time is up. */
    public static void until(String what, Duration timeout, Condition condition) throws IOException {
        if (!within(timeout, condition)) {
            throw new StackException("Waited " + timeout.toSeconds() + " s in vain for " + what + ".");
        }
    }

    /** Returns whether the condition came to hold in time. */
    public static boolean within(Duration timeout, Condition condition) throws IOException {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; !holds(condition); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
                return false;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                throw interrupted();
            }
        }
        return true;
    }

    private static boolean holds(Condition condition) throws IOException {
        try {
            return condition.holds();
        } catch (SQLException e) {
            throw new StackException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Restores the thread's interrupt flag and returns the exception to throw. */
    public static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("Interrupted");
    }
}
