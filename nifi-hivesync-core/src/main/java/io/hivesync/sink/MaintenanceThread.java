package io.hivesync.sink;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.util.Daemons;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread for the work that no round should wait for. A task that fails gives a warning, and runs again when it is next due. */
public final class MaintenanceThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MaintenanceThread.class);
    private static final Duration TIME_TO_END = Duration.ofSeconds(10);

    private final Consumer<String> warnings;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("housekeeping"));
    private volatile boolean silent;

    public MaintenanceThread(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Takes a purpose that follows the word "Cannot". */
    void once(String purpose, Destination.Task task) {
        thread.execute(() -> attempt(purpose, task));
    }

    /** Runs the task now, and again after each pause. */
    public void repeat(Destination.Upkeep upkeep) {
        var unused = thread.scheduleWithFixedDelay(
                () -> attempt(upkeep.purpose(), upkeep.task()),
                0,
                upkeep.pause().toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Gives no more warnings. A stop cuts the running task short, which is nothing to report. */
    void silence() {
        silent = true;
    }

    private void attempt(String purpose, Destination.Task task) {
        try {
            task.run();
        } catch (StoreException | IOException | RuntimeException e) {
            if (silent) {
                return;
            }
            if (e instanceof RuntimeException) {
                LOG.error("The attempt to {} failed unexpectedly", purpose, Redaction.standIn(e));
            }
            warnings.accept("Cannot " + purpose + ", which will be tried again: " + Redaction.describe(e));
        }
    }

    @Override
    public void close() {
        silence();
        thread.shutdownNow();
        var unused = Uninterruptibles.awaitTerminationUninterruptibly(thread, TIME_TO_END);
    }
}
