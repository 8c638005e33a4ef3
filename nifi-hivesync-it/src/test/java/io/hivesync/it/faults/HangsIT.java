package io.hivesync.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Relay;
import io.hivesync.it.support.StopLimit;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Poll;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections that hang for good, with every timeout at its default. */
@ExtendWith(LocalStack.class)
@LongTest
@Isolated
class HangsIT {
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);

    @ParameterizedTest
    @ValueSource(strings = {"the source", "Hive"})
    void verificationStopsWhileAServerHangs(String server, Stack stack) throws Exception {
        try (BusyMirror mirror = new BusyMirror(stack, WritePath.DIRECT, 1)) {
            mirror.begin();
            mirror.workload.pause();
            mirror.assertEqual(Mirror.PATIENCE);
            Processor template = mirror.group().processor("VerifyHiveTables");
            Processor verify =
                    mirror.group().createProcessor("io.hivesync.nifi.VerifyHiveTables", template.properties());
            FlowQueue reports = mirror.group().collect(verify, "equal", "different", "incomplete");
            Relay relay = server.equals("Hive") ? mirror.toHive : mirror.toMysql;

            relay.hang();
            verify.start();
            Poll.until("verification to hang", Mirror.PATIENCE, () -> !verify.isIdle() && relay.isHolding());
            Timeline.pass(Duration.ofSeconds(3));
            assertThat(verify.isIdle()).isFalse();
            Instant start = Instant.now();
            verify.stop();
            Duration stop = Duration.between(start, Instant.now());
            new Timeline().note("With " + server + " hanging, verification stopped in " + stop);
            assertThat(stop).isLessThan(StopLimit.LONGEST);
            assertThat(reports.size()).isZero();

            relay.resume();
            verify.start();
            Poll.until("a report", Mirror.PATIENCE, () -> reports.size() > 0);
            assertThat(reports.flowFiles().get(0)).containsEntry("hivesync.verify.result", "equal");
            mirror.group().remove();
        }
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void eachEndsByItselfAndTheMirrorCatchesUp(Stack stack) throws Exception {
        try (BusyMirror direct = new BusyMirror(stack, WritePath.DIRECT, 1);
                BusyMirror sql = new BusyMirror(stack, WritePath.SQL, 2)) {
            List<BusyMirror> mirrors = List.of(direct, sql);
            for (BusyMirror mirror : mirrors) {
                mirror.begin();
            }
            for (BusyMirror mirror : mirrors) {
                mirror.awaitHiveDatabases();
                assertThat(mirror.writeRelay().awaitTraffic(Mirror.PATIENCE)).isTrue();
                mirror.relays().forEach(Relay::abandon);
            }
            Timeline timeline = new Timeline();
            for (BusyMirror mirror : mirrors) {
                Poll.until("a write to hang", Mirror.PATIENCE, mirror.writeRelay()::isHolding);
                mirror.workload.pause();
            }
            for (BusyMirror mirror : mirrors) {
                timeline.note(mirror.path + ": " + mirror.assertEqual(LONGEST_TIMEOUT.plus(Mirror.PATIENCE)));
                mirror.group().remove();
            }
        }
    }
}
