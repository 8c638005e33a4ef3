package io.hivesync.hive.write;

import io.hivesync.util.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.apache.commons.io.function.Uncheck;

/** Runs the parts of a write at once. It returns or fails only when all have ended, so none outlives its transaction. */
final class Parallel {
    interface Part {
        void run(int number) throws IOException;
    }

    private Parallel() {}

    static void run(int parts, Part part) throws IOException {
        CompletableFuture<?>[] all = new CompletableFuture<?>[parts];
        for (int number = parts - 1; number >= 0; number--) {
            Executor where = number == 0 ? Runnable::run : task -> Daemons.start("write", task);
            int own = number;
            all[number] = CompletableFuture.runAsync(() -> Uncheck.run(() -> part.run(own)), where);
        }
        try {
            CompletableFuture.allOf(all).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            throw e;
        }
    }
}
