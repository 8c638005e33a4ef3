package io.hivesync.util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/** Spreads the work on many rows over the machine's cores. */
public final class Shares {
    /** No work has more shares than this. */
    public static final int MOST = 4;

    private static final int ROWS_WORTH_A_THREAD = 20_000;

    /** The work on some of the rows. Shares are numbered from 0, which is always there. */
    public interface Share<T> {
        void run(int number, List<T> rows) throws IOException;
    }

    /** The work on one thing. */
    public interface Task<T> {
        void run(T subject) throws IOException;
    }

    private Shares() {}

    /** Runs the shares at once. It returns or fails only when all have ended, so none outlives its commit. */
    public static <T> void run(List<T> rows, Share<T> share) throws IOException {
        run(rows, rows.size() / ROWS_WORTH_A_THREAD, share);
    }

    /** Does tasks that are each worth a thread, under the same terms. After a failure no further one is begun. */
    public static <T> void each(Collection<T> tasks, Task<T> work) throws IOException {
        Queue<T> left = new ConcurrentLinkedQueue<>(tasks);
        run(List.of(), tasks.size(), (number, none) -> {
            try {
                for (T task = left.poll(); task != null; task = left.poll()) {
                    work.run(task);
                }
            } finally {
                left.clear();
            }
        });
    }

    private static <T> void run(List<T> rows, int wanted, Share<T> share) throws IOException {
        int threads = Math.min(MOST, Runtime.getRuntime().availableProcessors());
        int count = Math.max(1, Math.min(wanted, threads));
        int each = rows.size() / count;
        CompletableFuture<?>[] all = new CompletableFuture<?>[count];
        for (int number = count - 1; number >= 0; number--) {
            int own = number;
            List<T> some = rows.subList(each * own, own == count - 1 ? rows.size() : each * (own + 1));
            Executor where = own == 0 ? Runnable::run : task -> Daemons.start("write", task);
            all[own] = CompletableFuture.runAsync(
                    () -> {
                        try {
                            share.run(own, some);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    },
                    where);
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
