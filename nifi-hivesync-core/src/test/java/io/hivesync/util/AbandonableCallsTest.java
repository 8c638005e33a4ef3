package io.hivesync.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.testing.ManualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AbandonableCallsTest {
    private final ManualClock clock = new ManualClock();
    private final CompletableFuture<String> server = new CompletableFuture<>();
    private final AbandonableCalls running = new AbandonableCalls(() -> true, clock);
    private final AbandonableCalls stopped = new AbandonableCalls(() -> false, clock);

    @AfterEach
    void releaseTheServer() {
        server.complete("late");
    }

    /** Lets time pass on the waiting thread, which has noticed the stop by then. */
    private void pass(int seconds) {
        stopped.onWaitingThread(() -> {
            clock.advance(Duration.ofSeconds(seconds));
            return true;
        });
    }

    private void abandonACall(Runnable afterwards) {
        assertThatThrownBy(() -> stopped.run(() -> {
                    pass(5);
                    server.join();
                    afterwards.run();
                }))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void aCallRunsOnAnotherThreadAndHandsSessionWorkBack() {
        List<Thread> threads =
                running.call(() -> List.of(Thread.currentThread(), running.onWaitingThread(Thread::currentThread)));
        assertThat(threads.get(0)).isNotSameAs(Thread.currentThread());
        assertThat(threads.get(1)).isSameAs(Thread.currentThread());
    }

    @Test
    void aFailureReachesTheCallerUnchanged() {
        IOException failure = new IOException("disk");
        assertThatThrownBy(() -> running.run(() -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void aStopCancelsTheCallAfterThreeSecondsAndStillTakesItsAnswer() {
        String answer = stopped.call(
                () -> {
                    pass(3);
                    return server.join();
                },
                () -> server.complete("cancelled"));
        assertThat(answer).isEqualTo("cancelled");
        assertThat(stopped.hasAbandoned()).isFalse();
    }

    @Test
    void anAbandonedCallLosesTheWaitingThreadAndNoFurtherCallStarts() {
        CompletableFuture<Throwable> refusal = new CompletableFuture<>();
        abandonACall(() -> refusal.complete(Assertions.catchThrowable(() -> stopped.onWaitingThread(() -> "session"))));
        assertThatThrownBy(() -> stopped.call(() -> "next")).isInstanceOf(CancellationException.class);
        server.complete("late");
        assertThat(refusal.join()).isInstanceOf(CancellationException.class);
    }

    @Test
    void cleaningUpWaitsInTheBackgroundForTheAbandonedCall() {
        List<String> order = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> cleaned = new CompletableFuture<>();
        abandonACall(() -> order.add("call"));
        stopped.cleanUp(() -> order.add("first"));
        stopped.cleanUp(() -> cleaned.complete(order.add("second")));
        server.complete("late");
        cleaned.join();
        assertThat(order).containsExactly("call", "first", "second");
    }

    @Test
    void aResultThatComesAfterTheLimitIsDiscarded() {
        CompletableFuture<String> discarded = new CompletableFuture<>();
        assertThatThrownBy(() -> AbandonableCalls.within(Duration.ZERO, server::join, discarded::complete))
                .isInstanceOf(TimeoutException.class);
        server.complete("connection");
        assertThat(discarded.join()).isEqualTo("connection");
    }
}
