package io.hivesync.nifi.common;

import io.hivesync.util.Daemons;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.nifi.logging.ComponentLog;
import org.jspecify.annotations.Nullable;

/** Closes what a component holds. That may need a server, and a stop must not wait for one that hangs. */
public final class Closing {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private Closing() {}

    /** Closes all at once, and leaves those that are slow to finish by themselves. */
    public static void briefly(ComponentLog log, @Nullable AutoCloseable... resources) {
        CompletableFuture.allOf(Stream.of(resources)
                        .filter(Objects::nonNull)
                        .map(resource -> CompletableFuture.runAsync(
                                () -> close(resource, log), task -> Daemons.start("closing", task)))
                        .toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static void close(AutoCloseable resource, ComponentLog log) {
        try {
            resource.close();
        } catch (Exception e) {
            log.warn("Cannot close a connection or a file: " + e.getMessage());
        }
    }
}
