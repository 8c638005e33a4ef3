package io.hivesync.util;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking calls on a shared pool of threads, so that the caller can stop waiting for a server that hangs. A read from a socket
 * cannot be interrupted, so an abandoned call keeps its thread until its own timeout ends it.
 *
 * <p>An instance serves one trigger of a processor, and waits for as long as that processor runs.
 */
public final class AbandonableCalls {
    private static final Duration CANCEL_AFTER_STOP = Duration.ofSeconds(3);
    private static final Duration ABANDON_AFTER_STOP = Duration.ofSeconds(5);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
    private static final long POLL_MILLIS = 100;
    private static final String STOPPED = "The processor was stopped.";
    private static final ExecutorService POOL = Executors.newCachedThreadPool(Daemons.named("call"));

    /** Work that may block and that never returns null. Whatever it throws reaches the caller unchanged. */
    public interface Call<T, E extends Exception> {
        T run() throws E;
    }

    /** A call that has no result. */
    public interface Action<E extends Exception> {
        void run() throws E;
    }

    private final BooleanSupplier running;
    private final Clock clock;
    private final BlockingQueue<FutureTask<?>> forWaitingThread = new LinkedBlockingQueue<>();
    private @Nullable Long stopNanos;
    private volatile @Nullable CompletableFuture<?> abandoned;

    /** @param running turns false when the processor is stopped */
    public AbandonableCalls(BooleanSupplier running, Clock clock) {
        this.running = running;
        this.clock = clock;
    }

    /** Starts a call and does not wait for it. */
    public static <T> CompletableFuture<T> start(Call<T, ?> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        POOL.execute(() -> {
            // Hadoop and Hive look up classes through this loader, and the caller may belong to another NAR.
            Thread.currentThread().setContextClassLoader(call.getClass().getClassLoader());
            try {
                result.complete(call.run());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Waits for a call for a limited time. A result that arrives later goes to {@code discard}, which can close it. */
    public static <T> T within(Duration limit, Call<T, ?> call, Consumer<T> discard)
            throws ExecutionException, TimeoutException, InterruptedException {
        CompletableFuture<T> result = start(call);
        try {
            return result.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | InterruptedException e) {
            var unused = result.thenAccept(discard);
            throw e;
        }
    }

    /** Closes resources in parallel and waits two seconds at most. Those that take longer finish in the background. */
    public static void closeAll(Consumer<String> warnings, @Nullable AutoCloseable... resources) {
        CompletableFuture.allOf(Stream.of(resources)
                        .filter(Objects::nonNull)
                        .map(resource -> start(() -> close(resource, warnings)))
                        .toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static boolean close(AutoCloseable resource, Consumer<String> warnings) {
        try {
            resource.close();
            return true;
        } catch (Exception e) {
            warnings.accept("Cannot close a connection or a file: " + e.getMessage());
            return false;
        }
    }

    /** Waits for a call that the server cannot be asked to cancel. */
    public <T, E extends Exception> T call(Call<T, E> call) throws E {
        return call(call, () -> {});
    }

    public <E extends Exception> void run(Action<E> action) throws E {
        call(() -> {
            action.run();
            return true;
        });
    }

    /**
     * Waits for a call while the processor runs, and for five seconds after it has been stopped.
     *
     * @param cancel asks the server to end the call, three seconds after the stop; it may block too
     * @throws CancellationException if this call or an earlier one was abandoned
     */
    public <T, E extends Exception> T call(Call<T, E> call, Runnable cancel) throws E {
        if (hasAbandoned()) {
            throw new CancellationException(STOPPED);
        }
        CompletableFuture<T> result = start(call);
        var unusedWakeUp = result.whenComplete((value, failure) -> forWaitingThread.add(new FutureTask<>(() -> true)));
        if (!await(result, CANCEL_AFTER_STOP)) {
            POOL.execute(cancel);
        }
        if (!await(result, ABANDON_AFTER_STOP)) {
            abandoned = result;
            forWaitingThread.forEach(task -> task.cancel(false));
            throw new CancellationException(STOPPED);
        }
        return AbandonableCalls.<T, E>resultOf(result);
    }

    /**
     * Lets a running call use something that only the waiting thread may touch, such as a NiFi session.
     *
     * @throws CancellationException if the call was abandoned, in which case the task does not run
     */
    public <T> T onWaitingThread(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        forWaitingThread.add(task);
        if (hasAbandoned()) {
            task.cancel(false);
        }
        return AbandonableCalls.<T, RuntimeException>resultOf(task);
    }

    /** Runs work that must not be skipped. If a call was abandoned, the work runs in the background once that call has ended. */
    public void cleanUp(Runnable work) {
        CompletableFuture<?> earlier = abandoned;
        if (earlier != null) {
            abandoned = earlier.whenCompleteAsync((value, failure) -> work.run(), POOL);
            return;
        }
        try {
            run(work::run);
        } catch (CancellationException e) {
            // The work goes on in the background.
        }
    }

    public boolean hasAbandoned() {
        return abandoned != null;
    }

    private boolean await(Future<?> result, Duration afterStop) {
        try {
            while (!result.isDone()) {
                if (stopNanos == null && !running.getAsBoolean()) {
                    stopNanos = clock.nanos();
                }
                FutureTask<?> task = forWaitingThread.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (task != null) {
                    task.run();
                }
                if (stopNanos != null && clock.nanos() - stopNanos >= afterStop.toNanos()) {
                    break;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return result.isDone();
    }

    // A Call can throw no checked exception other than E.
    @SuppressWarnings("unchecked")
    private static <T, E extends Exception> T resultOf(Future<T> future) throws E {
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(future));
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            Throwables.throwIfUnchecked(cause);
            throw (E) cause;
        }
    }
}
