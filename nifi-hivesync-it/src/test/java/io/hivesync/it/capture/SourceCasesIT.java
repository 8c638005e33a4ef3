package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Case;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case ends equal in the pure model, which shows a fault of capture without the time that Hive takes. */
@Tag("source")
@Tag("mysql")
@ExtendWith(LocalStack.class)
class SourceCasesIT {
    private final MySqlServer source;

    SourceCasesIT(MySqlServer source) {
        this.source = source;
    }

    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource("io.hivesync.it.support.Case#all")
    void byBinlogAndThenByCopy(Case one) throws Exception {
        assumeTrue(one.runsOn(source), "for another server");
        try (Probe probe = new Probe(source, 1 << 20)) {
            one.run(probe);
            assertThat(probe.troubles).isEmpty();
            assertEqualAndThenByCopy(one, probe);
        }
    }

    @ParameterizedTest(name = "{0}", allowZeroInvocations = true)
    @MethodSource("io.hivesync.it.support.Case#alone")
    void alone(Case one) throws Throwable {
        assumeTrue(one.runsOn(source), "for another server");
        one.leavingUsual(source, () -> {
            try (Probe probe = new Probe(source, 1 << 20)) {
                probe.catchUp();
                one.runAlone(source, probe.database, directive -> follow(directive, probe));
                assertWarnings(one, probe);
                assertEqualAndThenByCopy(one, probe);
            }
        });
    }

    private static void follow(String directive, Probe probe) throws Exception {
        switch (directive) {
            case "wait" -> probe.catchUp();
            case "stop" -> probe.close();
            case "start", "restart" -> {
                probe.close();
                probe.takeUntil(() -> true);
            }
            default -> {
                if (directive.startsWith(Case.WARNING)) {
                    String words = directive.substring(Case.WARNING.length());
                    probe.takeUntil(() -> probe.troubles.stream().anyMatch(trouble -> trouble.contains(words)));
                }
            }
        }
    }

    private static void assertWarnings(Case one, Probe probe) {
        List<String> troubles = probe.troubles.stream()
                .filter(trouble -> !(one.restartsSource() && trouble.contains("goes on from its last position")))
                .toList();
        assertThat(troubles).allMatch(trouble -> one.warnings().stream().anyMatch(trouble::contains));
        one.warnings().forEach(words -> assertThat(troubles).anyMatch(trouble -> trouble.contains(words), words));
    }

    private void assertEqualAndThenByCopy(Case one, Probe probe) throws Exception {
        assertThat(ModelMirror.of(probe.batches, new Random(1))).isEqualTo(SelectedTables.of(source, probe.database));
        if (one.needsNoCopy()) {
            assertThat(probe.hasCopiedAny()).as("%s", probe.messages).isFalse();
        }

        probe.restartFrom(Map.of());
        probe.batches.clear();
        probe.catchUp();
        assertThat(ModelMirror.of(probe.batches, new Random(1))).isEqualTo(SelectedTables.of(source, probe.database));
    }
}
