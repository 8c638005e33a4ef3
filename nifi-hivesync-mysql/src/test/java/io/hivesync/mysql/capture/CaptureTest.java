package io.hivesync.mysql.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.StateCodec;
import java.sql.Driver;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

class CaptureTest {
    @Test
    void anUnexpectedFaultIsLoggedWithAllItsFramesAndCausesAndNoValue() throws Exception {
        // The JDK quotes the text that it could not parse, as a library would quote a row's value.
        Driver faulty = Reflection.newProxy(Driver.class, (proxy, method, arguments) -> {
            throw new IllegalStateException(Assertions.catchThrowable(() -> Integer.parseInt("4111-1111")));
        });
        FakeHost host = new FakeHost();
        CaptureSettings settings = FakeHost.settings(new Node("127.0.0.1", 3306), Optional.of(faulty), TableRules.NONE);

        try (Capture capture = Capture.start(settings, Map.of(), host)) {
            String error = capture.poll(Duration.ofMinutes(1))
                    .orElseThrow()
                    .checkpoint()
                    .encode()
                    .get(StateCodec.ERROR);

            assertThat(error).contains("NumberFormatException").doesNotContain("4111");
            assertThat(host.errors).containsExactly(error);
            assertThat(host.traces)
                    .singleElement()
                    .extracting(Throwables::getStackTraceAsString, InstanceOfAssertFactories.STRING)
                    .contains("Capture.attempt", "Caused by", "Integer.parseInt")
                    .doesNotContain("4111");
        }
    }
}
