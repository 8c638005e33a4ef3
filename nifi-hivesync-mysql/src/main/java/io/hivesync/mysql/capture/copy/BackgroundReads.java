package io.hivesync.mysql.capture.copy;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.util.Daemons;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads that run beside the binlog reader. What one brings back is held until the reader has passed a position taken after it, so
 * that any statement which touched its table has been seen. An errand keeps its place until then, which bounds the heap.
 */
final class BackgroundReads implements AutoCloseable {
    // As long as the reader itself may wait for the idle server's next heartbeat.
    private static final Duration SHORT_WAIT = Duration.ofMillis(100);
    private static final Duration IDLE_THREAD = Duration.ofSeconds(10);

    /** Runs on another thread, and so must touch nothing of capture's. */
    interface Errand<T> {
        T run() throws IOException, TableUnavailable, InterruptedException;
    }

    /** Runs on capture's thread. */
    interface Action<T> {
        void take(T result) throws SQLException, IOException, InterruptedException, TableUnavailable;
    }

    /** Runs on capture's thread, for a fault of an errand or of its action. */
    interface Failure {
        void take(TableUnavailable fault) throws IOException;
    }

    private interface Outcome {
        void release() throws SQLException, IOException, InterruptedException;
    }

    private record Held(FilePosition until, Future<Outcome> outcome) {}

    private final SourceServer server;
    private final TransactionReader reader;
    private final int most;
    private final ThreadPoolExecutor threads;
    private final CompletionService<Outcome> done;
    private final Deque<Held> held = new ArrayDeque<>();
    private FilePosition knownEnd;
    private int away;
    private long lastSent;

    BackgroundReads(SourceServer server, TransactionReader reader, int most) {
        this.server = server;
        this.reader = reader;
        this.most = most;
        this.knownEnd = reader.boundary();
        this.threads = new ThreadPoolExecutor(
                most,
                most,
                IDLE_THREAD.toSeconds(),
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Daemons.named("copy"));
        threads.allowCoreThreadTimeOut(true);
        this.done = new ExecutorCompletionService<>(threads);
    }

    boolean hasRoom() {
        return away + held.size() < most;
    }

    boolean isBusy() {
        return away + held.size() > 0;
    }

    <T> void send(Errand<T> errand, Action<T> action, Failure failure) {
        away++;
        lastSent = System.nanoTime();
        var unused = done.submit(() -> {
            try {
                T result = errand.run();
                return () -> {
                    try {
                        action.take(result);
                    } catch (TableUnavailable e) {
                        failure.take(e);
                    }
                };
            } catch (TableUnavailable e) {
                return () -> failure.take(e);
            }
        });
    }

    /** Whether {@link #release} has work that does not need the reader. It waits a moment for an errand that has just left. */
    boolean isDue() throws SQLException, InterruptedException {
        if (held.isEmpty() && away > 0 && reader.boundary().hasReached(knownEnd)) {
            long left = lastSent + SHORT_WAIT.toNanos() - System.nanoTime();
            collect(left > 0 ? done.poll(left, TimeUnit.NANOSECONDS) : null);
        }
        return !held.isEmpty() && reader.boundary().hasReached(held.getFirst().until());
    }

    /** Acts on what the reader has caught up with, and returns whether there was any. */
    boolean release() throws SQLException, IOException, InterruptedException {
        if (away > 0) {
            collect(done.poll());
        }
        boolean any = false;
        while (!held.isEmpty() && reader.boundary().hasReached(held.getFirst().until())) {
            any = true;
            try {
                held.removeFirst().outcome().get().release();
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            }
        }
        return any;
    }

    private void collect(@Nullable Future<Outcome> first) throws SQLException {
        if (first == null) {
            return;
        }
        List<Future<Outcome>> back = new ArrayList<>();
        for (Future<Outcome> next = first; next != null; next = done.poll()) {
            back.add(next);
        }
        knownEnd = server.binlogEnd();
        away -= back.size();
        back.forEach(outcome -> held.add(new Held(knownEnd, outcome)));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
