package io.hivesync.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.StopLimit;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Both write paths under load and a seeded run of faults. -Dhivesync.faults sets their number, and -Dhivesync.faultSeed the seed. */
@ExtendWith(LocalStack.class)
@Isolated
class FaultsIT {
    private static final int FAULTS_BETWEEN_VERDICTS = 40;

    private final Random random = new Random(Long.getLong("hivesync.faultSeed", 1));
    private final Timeline timeline = new Timeline();
    private final Stack stack;
    private final BusyMirror direct;
    private final BusyMirror sql;
    private final List<BusyMirror> mirrors;

    FaultsIT(Stack stack) throws IOException {
        this.stack = stack;
        direct = new BusyMirror(stack, WritePath.DIRECT, random.nextLong());
        sql = new BusyMirror(stack, WritePath.SQL, random.nextLong());
        mirrors = List.of(direct, sql);
    }

    @AfterEach
    void removeFlows() throws IOException {
        try (direct;
                sql) {
            stack.up();
        } finally {
            for (BusyMirror mirror : mirrors) {
                mirror.group().remove();
            }
        }
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noRowIsLostDoubledOrWrongAndEveryAnswerOnTheWayIsTrue() throws Exception {
        Integer wanted = Integer.getInteger("hivesync.faults");
        List<Fault> faults = wanted == null ? Fault.few(random) : Fault.draw(wanted, random);
        Mishaps mishaps = new Mishaps(stack, direct, sql, random);
        for (BusyMirror mirror : mirrors) {
            mirror.begin();
        }
        for (BusyMirror mirror : mirrors) {
            mirror.awaitHiveDatabases();
            mirror.analyst.resume();
        }
        for (int done = 1; done <= faults.size(); done++) {
            Fault fault = faults.get(done - 1);
            timeline.note("%s of %s: %s. Waiting for the sinks: %s direct, %s SQL"
                    .formatted(done, faults.size(), fault, direct.waiting(), sql.waiting()));
            mishaps.cause(fault);
            if (done % FAULTS_BETWEEN_VERDICTS == 0 && done < faults.size()) {
                judge(mishaps);
                mirrors.forEach(mirror -> mirror.workload.resume());
                mirrors.forEach(mirror -> mirror.analyst.resume());
            }
        }
        judge(mishaps);
        timeline.note("Faults: "
                + faults.stream().collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting())));
        if (Collections.frequency(faults, Fault.LOSE_ANSWER_TO_COMMIT) > 2) {
            assertThat(mishaps.figures().get(Mishaps.ANSWERS_LOST)).isPositive();
        }
        assertThat(mishaps.longestStops())
                .allSatisfy((component, time) -> assertThat(time).as(component).isLessThan(StopLimit.LONGEST));
    }

    private void judge(Mishaps mishaps) throws IOException, SQLException {
        mirrors.forEach(mirror -> mirror.workload.pause());
        mishaps.release();
        for (BusyMirror mirror : mirrors) {
            Sidings sidings = mishaps.sidingsOf(mirror);
            sidings.dropRepeats();
            Verdict verdict = mirror.assertEqual(Mirror.PATIENCE);
            sidings.keepRepeats();
            timeline.note(mirror.path + ": " + mirror.analyst.assertTrueAnswers(mirror.workload.states));
            timeline.note(mirror.path + ": " + verdict + " Statements: " + mirror.workload.counts());
            assertThat(mirror.copiedTables())
                    .as("needless copies, which could hide a loss")
                    .isEmpty();
        }
        if (stack.target() == TableFormat.HIVE) {
            timeline.note(direct.analyst.assertTrueJoins(direct.workload.states, direct.housekeeping()));
        }
        timeline.note(mishaps.figures() + " Longest stops: " + mishaps.longestStops());
    }
}
