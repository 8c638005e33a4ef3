package io.hivesync.sandbox.bench;

import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Work on a thread of its own. Closing it interrupts work that has not ended. */
final class Background<T> implements AutoCloseable {
    private final FutureTask<T> task;
    private final Thread thread;

    Background(Rig.Work<T> work) {
        task = new FutureTask<>(work::run);
        thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }

    boolean endsWithin(Duration time) throws IOException {
        try {
            thread.join(time.toMillis());
            return task.isDone();
        } catch (InterruptedException e) {
            throw Poll.interrupted();
        }
    }

    T result() throws IOException {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw new StackException("A part of the benchmark failed: " + e.getCause(), e);
        } catch (InterruptedException e) {
            throw Poll.interrupted();
        }
    }

    @Override
    public void close() {
        task.cancel(true);
    }
}
