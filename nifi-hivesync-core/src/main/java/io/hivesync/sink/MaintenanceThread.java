package io.hivesync.sink;

import io.hivesync.store.StoreException;
import io.hivesync.util.Daemons;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A thread for the work that no round should wait for. A chore that fails is reported, and comes round again. */
public final class MaintenanceThread implements AutoCloseable {
    private static final Duration TIME_TO_END = Duration.ofSeconds(10);

    public interface Chore {
        void run() throws StoreException, IOException;
    }

    private final Consumer<String> warnings;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("housekeeping"));

    public MaintenanceThread(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Takes a purpose that follows "Cannot". */
    public void once(String purpose, Chore chore) {
        thread.execute(() -> attempt(purpose, chore));
    }

    public void nowAndEvery(Duration pause, String purpose, Chore chore) {
        var unused = thread.scheduleWithFixedDelay(
                () -> attempt(purpose, chore), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void attempt(String purpose, Chore chore) {
        try {
            chore.run();
        } catch (StoreException | IOException | RuntimeException e) {
            warnings.accept("Cannot " + purpose + ", which will be tried again: " + Redaction.describe(e));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            var unused = thread.awaitTermination(TIME_TO_END.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
