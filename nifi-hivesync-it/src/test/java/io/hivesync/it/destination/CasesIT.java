package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Case;
import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case ends equal in Hive, whether its rows come through the binlog or through the first copy. */
@Tag("mysql")
@ExtendWith(LocalStack.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Disruptive
class CasesIT {
    private static final String END = "end";
    // By urgency: nothing can be awaited while NiFi is stopped.
    private static final List<String> STEPS = List.of("start", "session", "wait", "stop", "restart", END);

    private final Stack stack;
    private final Mirror mirror;
    private final Map<Case, String> streamed = new LinkedHashMap<>();

    CasesIT(Stack stack) throws IOException {
        this.stack = stack;
        this.mirror = new Mirror(stack, "cases");
    }

    /** The cases run side by side, so that they share each wait and each restart of NiFi. */
    @BeforeAll
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void streamAll() throws Exception {
        mirror.start();
        Map<String, Deque<Case.Part>> remaining = new LinkedHashMap<>();
        for (Case one : Case.forHive()) {
            if (one.runsOn(stack.mysql())) {
                String database = createDatabase(mirror, one);
                streamed.put(one, database);
                remaining.put(database, new ArrayDeque<>(one.parts()));
            }
        }
        while (!remaining.isEmpty()) {
            List<String> wanted =
                    remaining.values().stream().map(CasesIT::nextStep).toList();
            String step = STEPS.stream().filter(wanted::contains).findFirst().orElseThrow();
            for (Map.Entry<String, Deque<Case.Part>> one : remaining.entrySet()) {
                if (nextStep(one.getValue()).equals(step)) {
                    Sources.run(
                            stack.mysql(), one.getKey(), one.getValue().remove().sql());
                }
            }
            remaining.values().removeIf(Deque::isEmpty);
            switch (step) {
                case "wait", END -> mirror.await();
                case "stop" -> stack.nifi().stop();
                case "start" -> stack.nifi().start();
                case "restart" -> mirror.killAndStartNifi();
                default -> {}
            }
        }
    }

    /** Returns the step that follows the first of these parts. */
    private static String nextStep(Deque<Case.Part> parts) {
        return parts.stream().skip(1).map(Case.Part::directive).findFirst().orElse(END);
    }

    @AfterAll
    void removeFlow() throws IOException {
        mirror.close();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("io.hivesync.it.support.Case#forHive")
    void byBinlog(Case one) throws Exception {
        assumeTrue(one.runsOn(stack.mysql()), "for another server");
        String database = streamed.get(one);

        Verdict verdict = Oracle.compare(stack, database);

        assertThat(verdict.differences()).isEmpty();
        assertThat(verdict.tables()).isPositive();
        if (one.needsNoCopy()) {
            assertThat(mirror.copiedTables(database)).isEmpty();
        }
    }

    @Test
    @LongTest
    void byCopy() throws Exception {
        try (Mirror copy = new Mirror(stack, "copy")) {
            List<String> databases = new ArrayList<>();
            for (Case one : Case.forHive()) {
                if (one.runsOn(stack.mysql())) {
                    databases.add(createDatabase(copy, one));
                    for (Case.Part part : one.parts()) {
                        Sources.run(stack.mysql(), databases.get(databases.size() - 1), part.sql());
                    }
                }
            }
            copy.start();

            for (String database : databases) {
                Verdict verdict = Oracle.compare(stack, database);
                assertThat(verdict.differences()).isEmpty();
                assertThat(verdict.rows()).as(database).isPositive();
            }
        }
    }

    private String createDatabase(Mirror flow, Case one) throws IOException {
        String database = flow.database + "_" + one.name().replace('-', '_');
        Sources.run(stack.mysql(), "", "CREATE DATABASE " + database);
        return database;
    }
}
