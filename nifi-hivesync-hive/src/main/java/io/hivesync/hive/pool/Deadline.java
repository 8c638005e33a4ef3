package io.hivesync.hive.pool;

import io.hivesync.util.Daemons;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Bounds the wait for a driver call. The driver ignores JDBC's timeouts, and a socket read cannot be interrupted. */
record Deadline(Duration limit) {

    <T> T call(Callable<T> task) throws SQLException {
        return call(task, late -> {});
    }

    /** Runs the task on a thread of its own. A result that comes after the caller has left goes to {@code discard}. */
    <T> T call(Callable<T> task, Consumer<T> discard) throws SQLException {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = Daemons.unstarted("connection pool", () -> run(task, result));
        // Hadoop and Hive look up classes and resources here, and the caller may belong to another NAR.
        thread.setContextClassLoader(Deadline.class.getClassLoader());
        thread.start();
        try {
            return result.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            var unused = result.thenAccept(discard);
            throw new SQLTimeoutException("no answer within " + limit.toMillis() + " ms", "08S01", e);
        } catch (InterruptedException e) {
            var unused = result.thenAccept(discard);
            Thread.currentThread().interrupt();
            throw new SQLException("interrupted while waiting for Hive", "08S01", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        }
    }

    private static <T> void run(Callable<T> task, CompletableFuture<T> result) {
        try {
            result.complete(task.call());
        } catch (Throwable e) {
            result.completeExceptionally(e);
        }
    }
}
