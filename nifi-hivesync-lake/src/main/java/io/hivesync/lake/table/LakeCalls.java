package io.hivesync.lake.table;

import com.google.common.base.Throwables;
import io.hivesync.hadoop.files.FileFailure;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.hadoop.fs.FSError;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * Runs the steps that call a format's library, and says which of their failures may pass. A format reports a lost race as
 * {@link CommitFailedException}, and a table that has lost its name as {@link NoSuchTableException}.
 *
 * @param reasons explains the exceptions that only this format's servers and library cause
 */
public record LakeCalls(Function<Throwable, Optional<String>> reasons) {
    private static final String RIGHTS =
            "NiFi's user must be able to read and write the table's folder, on every node.";
    private static final int TRIES = 5;

    /** A step that calls the library. */
    public interface Call<T> {
        T run() throws StoreException, IOException;
    }

    /**
     * Runs a step, and turns the failures of servers into retryable exceptions. The libraries find some of their classes through
     * the thread's class loader, and the threads of the sink have that of the parent NAR.
     *
     * @param purpose follows the word "Cannot"
     */
    public <T> T call(String purpose, Call<T> step) throws StoreException {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(LakeCalls.class.getClassLoader());
        try {
            return step.run();
        } catch (IOException | RuntimeException | FSError e) {
            throw failureOf(purpose, e);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Makes a commit, and makes it anew a few times if another writer has committed first. */
    public static <T> T untilFirst(Call<T> commit) throws StoreException, IOException {
        for (int tries = 1; ; tries++) {
            try {
                return commit.run();
            } catch (CommitFailedException e) {
                if (tries == TRIES) {
                    throw e;
                }
            }
        }
    }

    /** Returns whether a step has failed because its table was dropped or renamed. */
    public static boolean hasGone(StoreException failure) {
        return failure.getCause() instanceof NoSuchTableException;
    }

    private StoreException failureOf(String purpose, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            Optional<String> reason = reasons.apply(cause).or(() -> usualReasonOf(cause));
            if (reason.isPresent()) {
                return StoreException.retryable("Cannot " + purpose + ": " + reason.get())
                        .causedBy(failure);
            }
        }
        // What no server has caused is a fault of the program, which the round logs with its stack trace.
        Throwables.throwIfUnchecked(failure);
        throw new IllegalStateException(failure);
    }

    private static Optional<String> usualReasonOf(Throwable cause) {
        if (cause instanceof MetastoreException) {
            return Optional.of(String.valueOf(cause.getMessage()));
        }
        if (cause instanceof IOException io) {
            return Optional.of(FileFailure.of(io, RIGHTS));
        }
        boolean ofRival = cause instanceof CommitFailedException
                || cause instanceof AlreadyExistsException
                || cause instanceof NoSuchTableException
                || cause instanceof NoSuchNamespaceException
                || cause instanceof NotFoundException;
        return ofRival || cause instanceof CancellationException
                ? Optional.of(Redaction.firstLine(cause.getMessage()) + ".")
                : Optional.empty();
    }
}
