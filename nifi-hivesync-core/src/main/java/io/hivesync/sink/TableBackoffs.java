package io.hivesync.sink;

import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tables whose last write failed. Each pauses for longer after every failure, while the others go on.
 *
 * @param <K> how the caller names a table
 */
public final class TableBackoffs<K> {
    /** One or two failures are usual when two nodes meet at a table. */
    private static final int TRIES_WORTH_SHOWING = 3;

    private static final class Failing {
        final Instant since;
        final Backoff pause = Backoff.ofWrites();
        int tries;
        Instant lastTry;

        /** The time for which it has failed for no clear reason, while the destination took other writes. */
        Duration unexplained = Duration.ZERO;

        Failing(Instant since) {
            this.since = since;
            this.lastTry = since;
        }
    }

    private final Clock clock;
    private final Map<K, Failing> failing = new HashMap<>();
    private Instant lastSuccess = Instant.MIN;
    private Instant lastReport = Instant.MIN;

    public TableBackoffs(Clock clock) {
        this.clock = clock;
    }

    public void succeeded(K table) {
        failing.remove(table);
        lastSuccess = clock.now();
    }

    /** Starts the table's next pause, and returns its length. */
    public Duration failed(K table, StoreException failure) {
        Instant now = clock.now();
        Failing state = failing.computeIfAbsent(table, any -> new Failing(now));
        if (failure.kind() == StoreException.Kind.UNCLEAR && lastReport.isAfter(state.lastTry)) {
            state.unexplained = state.unexplained.plus(Duration.between(state.lastTry, now));
        }
        state.tries++;
        state.lastTry = now;
        return state.pause.failed(now);
    }

    /** Takes the last time at which the destination stored a status, which shows that it was not down as a whole. */
    void sawStatusWritten(Instant time) {
        lastReport = time;
    }

    public boolean isPausing(K table) {
        return test(table, state -> state.pause.isWaiting(clock.now()));
    }

    /** Returns whether it has failed often enough to be shown as failed. */
    boolean persists(K table) {
        return test(table, state -> state.tries >= TRIES_WORTH_SHOWING);
    }

    /** Returns whether it has failed for no clear reason for longer than this. An outage does not count towards that time. */
    boolean isHopeless(K table, Duration patience) {
        return test(table, state -> state.unexplained.compareTo(patience) > 0);
    }

    /** Returns whether it has failed for longer than this, while other tables succeeded. */
    boolean isStuck(K table, Duration patience) {
        return test(
                table,
                state -> !lastSuccess.isBefore(state.since) && clock.now().isAfter(state.since.plus(patience)));
    }

    private boolean test(K table, Predicate<Failing> test) {
        Failing state = failing.get(table);
        return state != null && test.test(state);
    }
}
