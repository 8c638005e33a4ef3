package io.hivesync.mysql.capture.copy;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs reads of the source on threads beside the binlog reader. A result is held until the reader has passed a position
 * taken after the read, so that any statement which touched the table has been seen. A held result still counts as a
 * running read, which bounds the heap.
 */
final class BackgroundReads implements AutoCloseable {
    // The binlog reader itself may wait this long for an idle server's next heartbeat.
    private static final Duration SHORT_WAIT = Duration.ofMillis(100);
    private static final Duration IDLE_THREAD = Duration.ofSeconds(10);

    /** Runs on a background thread, and so must not touch capture's tables or state. */
    interface Read<T> {
        T run() throws IOException, TableUnavailable, InterruptedException;
    }

    /** Takes a read's result on capture's thread. */
    interface Action<T> {
        void take(T result) throws SQLException, IOException, InterruptedException, TableUnavailable;
    }

    /** Takes the fault of a read, or of its action, on capture's thread. */
    interface Failure {
        void take(TableUnavailable fault) throws IOException;
    }

    private interface Finished {
        void release() throws SQLException, IOException, InterruptedException;
    }

    private record Held(FilePosition until, Future<Finished> finished) {}

    private final SourceServer server;
    private final Supplier<FilePosition> boundary;
    private final int most;
    private final ThreadPoolExecutor threads;
    private final CompletionService<Finished> done;
    private final Deque<Held> held = new ArrayDeque<>();
    private final Alarm shortWait;
    private FilePosition knownEnd;
    private int running;

    BackgroundReads(SourceServer server, Supplier<FilePosition> boundary, int most, Clock clock) {
        this.server = server;
        this.boundary = boundary;
        this.most = most;
        this.shortWait = new Alarm(clock);
        this.knownEnd = boundary.get();
        long idle = IDLE_THREAD.toSeconds();
        this.threads = new ThreadPoolExecutor(
                most, most, idle, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("copy"));
        threads.allowCoreThreadTimeOut(true);
        this.done = new ExecutorCompletionService<>(threads);
    }

    boolean hasRoom() {
        return running + held.size() < most;
    }

    boolean isBusy() {
        return running + held.size() > 0;
    }

    <T> void start(Read<T> read, Action<T> action, Failure failure) {
        running++;
        shortWait.set(SHORT_WAIT);
        var unused = done.submit(() -> {
            try {
                T result = read.run();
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

    /** Tells whether a result can be released without reading more of the binlog. It waits a moment for a new read. */
    boolean isDue() throws SQLException, InterruptedException {
        boolean awaited = held.isEmpty() && running > 0 && !shortWait.isDue();
        if (awaited && boundary.get().hasReached(knownEnd)) {
            collect(done.poll(shortWait.left().toNanos(), TimeUnit.NANOSECONDS));
        }
        return isFirstReached();
    }

    private boolean isFirstReached() {
        return !held.isEmpty() && boundary.get().hasReached(held.getFirst().until());
    }

    /** Hands over the results that the reader has caught up with, and returns whether there were any. */
    boolean release() throws SQLException, IOException, InterruptedException {
        if (running > 0) {
            collect(done.poll());
        }
        boolean any = isFirstReached();
        while (isFirstReached()) {
            try {
                held.removeFirst().finished().get().release();
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            }
        }
        return any;
    }

    private void collect(@Nullable Future<Finished> first) throws SQLException {
        if (first == null) {
            return;
        }
        List<Future<Finished>> finished = new ArrayList<>();
        for (Future<Finished> next = first; next != null; next = done.poll()) {
            finished.add(next);
        }
        knownEnd = server.binlogEnd();
        running -= finished.size();
        finished.forEach(one -> held.add(new Held(knownEnd, one)));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
