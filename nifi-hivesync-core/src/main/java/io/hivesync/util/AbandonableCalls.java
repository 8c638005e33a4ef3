package io.hivesync.util;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes one thread's blocking calls on another, in order. A read from a socket cannot be interrupted, so this is how a stopped
 * processor leaves a server that hangs. The call that was left ends by its own timeout.
 */
public final class AbandonableCalls implements AutoCloseable {
    private static final Duration UNTIL_CANCEL = Duration.ofSeconds(3);
    private static final Duration UNTIL_LEAVING = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(100);

    private final BooleanSupplier running;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Daemons.named("courier"));
    private @Nullable Instant stopped;
    private volatile boolean left;

    /** Takes a test that turns false when the processor is stopped. */
    public AbandonableCalls(BooleanSupplier running) {
        this.running = running;
    }

    /**
     * Waits for the work for as long as the processor runs, and a few seconds more.
     *
     * @param cancel asks the server to end the work; it may block too
     * @throws TimeoutException where this call or an earlier one was left
     */
    public <T> T call(Callable<T> work, Runnable cancel) throws ExecutionException, TimeoutException {
        if (left) {
            throw new TimeoutException();
        }
        Future<T> result = thread.submit(work);
        try {
            if (!ends(result, UNTIL_CANCEL)) {
                Daemons.start("cancel", cancel);
            }
            if (ends(result, UNTIL_LEAVING)) {
                return result.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        left = true;
        throw new TimeoutException();
    }

    /** Runs work that must not be skipped. After a call that was left, it waits its turn and nobody waits for it. */
    public void tidy(Runnable work) {
        if (left) {
            thread.execute(work);
            return;
        }
        try {
            call(Executors.callable(work), () -> {});
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (TimeoutException e) {
            // It goes on by itself.
        }
    }

    public boolean hasLeft() {
        return left;
    }

    private boolean ends(Future<?> work, Duration afterStop) throws ExecutionException, InterruptedException {
        do {
            if (stopped == null && !running.getAsBoolean()) {
                stopped = Instant.now();
            }
            try {
                work.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException e) {
                // Time to see whether the processor still runs.
            }
        } while (stopped == null || Instant.now().isBefore(stopped.plus(afterStop)));
        return false;
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
