package io.hivesync.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.testing.CapturedLog;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MaintenanceThreadTest {
    @Test
    void anUnexpectedFailureIsLoggedWithItsStackTraceAndWithoutItsInput() {
        CompletableFuture<String> warning = new CompletableFuture<>();
        try (CapturedLog log = new CapturedLog();
                MaintenanceThread thread = new MaintenanceThread(warning::complete)) {
            thread.once("count", () -> Integer.parseInt("s3cret"));

            assertThat(warning.join())
                    .isEqualTo("Cannot count, which will be tried again: java.lang.NumberFormatException");
            assertThat(log.text())
                    .contains("Integer.parseInt", "MaintenanceThread.attempt")
                    .doesNotContain("s3cret");
        }
    }
}
