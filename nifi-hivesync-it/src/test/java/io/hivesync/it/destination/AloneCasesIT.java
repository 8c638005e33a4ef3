package io.hivesync.it.destination;

import static org.assertj.core.api.Assumptions.assumeThat;

import io.hivesync.it.support.Case;
import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.host.Poll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case that needs the server to itself ends equal in Hive. */
@LongTest
@ExtendWith(LocalStack.class)
@Disruptive
class AloneCasesIT {
    private final Stack stack;

    AloneCasesIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource("io.hivesync.it.support.Case#alone")
    void endsEqual(Case one) throws Throwable {
        assumeThat(one.runsOn(stack.mysql())).as("for this server").isTrue();
        one.leavingUsual(stack.mysql(), () -> {
            try (Mirror mirror = new Mirror(stack, "alone")) {
                mirror.start();
                one.runAlone(stack.mysql(), mirror.database, directive -> follow(directive, mirror));
                mirror.assertEqual();
            }
        });
    }

    private void follow(String directive, Mirror mirror) throws Exception {
        switch (directive) {
            case "wait" -> mirror.await();
            case "stop" -> stack.nifi().stop();
            case "start", "restart" -> {
                if (directive.equals("restart")) {
                    stack.nifi().kill();
                }
                stack.nifi().start();
                // NiFi saves its flow half a second late, so one that was started just before a stop comes back
                // stopped.
                mirror.group.start();
            }
            default -> {
                if (directive.startsWith(Case.WARNING)) {
                    String words = directive.substring(Case.WARNING.length());
                    CaptureView capture = new CaptureView(stack, mirror.group);
                    Poll.until(
                            words,
                            Mirror.PATIENCE,
                            () -> capture.faults().stream().anyMatch(fault -> fault.contains(words)));
                }
            }
        }
    }
}
