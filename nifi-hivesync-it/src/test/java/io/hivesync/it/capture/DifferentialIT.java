package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.it.support.TableRows;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Random tables, values, DML and DDL on the real source: what capture emits, applied to the pure model, equals SELECT. Run more
 * with -Dhivesync.sourceSeeds=1000, or from one seed on with -Dhivesync.firstSeed.
 */
@Tag("source")
@Tag("mysql")
@ExtendWith(LocalStack.class)
class DifferentialIT {
    private static final int SEEDS = Integer.getInteger("hivesync.sourceSeeds", 12);
    private static final int FIRST_SEED = Integer.getInteger("hivesync.firstSeed", 0);
    private static final int AT_ONCE = 4;
    private static final int PHASES = 3;

    private final MySqlServer source;

    DifferentialIT(MySqlServer source) {
        this.source = source;
    }

    /** Each of capture's connections inherits other settings. The administrator's sessions, which write and judge, get none of them. */
    @BeforeEach
    void unsettleSessions() throws IOException {
        String limit = Sources.isMariaDb(source)
                ? "max_statement_time = IF(@n % 5, 0, 2)"
                : "show_gipk_in_create_table_and_information_schema = @n % 5 > 1";
        Sources.run(
                source,
                "",
                "SET GLOBAL init_connect = \"SET @n = CONNECTION_ID(); SET autocommit = @n % 2, sql_select_limit = 1 + @n % 7,"
                        + " sql_quote_show_create = @n % 3 > 0, time_zone = ELT(1 + @n % 3, '+00:00', '-08:00', '+13:00'),"
                        + " sql_mode = ELT(1 + @n % 4, 'ANSI', 'PAD_CHAR_TO_FULL_LENGTH', 'TRADITIONAL', 'NO_BACKSLASH_ESCAPES'), "
                        + limit + "\"");
    }

    @AfterEach
    void settleSessions() throws IOException {
        Sources.run(source, "", "SET GLOBAL init_connect = ''");
    }

    /** Several seeds run at once, so each also reads past the others' statements. */
    @TestFactory
    Stream<DynamicTest> whatCaptureEmitsEqualsSelect() {
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        List<DynamicTest> tests = IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .mapToObj(seed -> {
                    Future<?> trial = pool.submit(() -> trial(seed));
                    return DynamicTest.dynamicTest("seed " + seed, trial::get);
                })
                .toList();
        pool.shutdown();
        return tests.stream();
    }

    private Void trial(int seed) throws Exception {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        String database = Sources.freshDatabase(source, "probe");
        String user = Sources.account(
                source,
                database,
                "REPLICATION SLAVE, REPLICATION CLIENT ON *.*",
                "SELECT, LOCK TABLES ON " + database + ".*");
        try (Probe probe = Probe.as(
                        source,
                        random.nextBoolean() ? user : MySqlServer.FLOW_USER,
                        database,
                        random.nextBoolean() ? 2 << 10 : 1 << 20);
                Probe events = Probe.ofEvents(source, probe.database);
                RandomSession session = new RandomSession(source, probe.database, random)) {
            // A MERGE table has no mirror of its own.
            probe.tables = "(?!merged).*";
            events.tables = probe.tables;
            try {
                events.catchUp();
                events.close();
                compareInPhases(probe, session, seed);
                // No copy hides a misread statement here: the whole history is a backlog, and its shapes must lead to
                // the catalog's.
                events.catchUp();
                assertThat(events.troubles).isEmpty();
            } catch (AssertionError | Exception e) {
                throw new AssertionError(
                        "Seed " + seed + ": " + e + "\n" + String.join(";\n", session.log) + "\n" + probe.messages, e);
            }
            probe.close();
            events.close();
            probe.run("DROP DATABASE " + database + "; DROP USER " + user);
        }
        return null;
    }

    private void compareInPhases(Probe probe, RandomSession session, int seed) throws Exception {
        // Capture's timing must not change what the session does.
        Random chance = new Random(seed);
        if (chance.nextInt(4) == 0) {
            session.define();
            session.write();
        }
        probe.catchUp();
        for (int phase = 0; phase < PHASES; phase++) {
            if (chance.nextBoolean()) {
                probe.close();
            }
            for (int step = 1 + chance.nextInt(3); step > 0; step--) {
                session.define();
                session.write();
                session.write();
            }
            if (chance.nextInt(6) == 0 && probe.settings().source().user().equals(probe.database)) {
                writeUnderColumnGrants(probe, session, seed);
            }
            if (chance.nextInt(3) == 0) { // A crash between the FlowFiles' commit and the state's.
                probe.take();
                Map<String, String> stored = probe.state();
                probe.take();
                probe.restartFrom(stored);
            }
            probe.catchUp();
            session.log.add("-- @wait");

            assertThat(probe.troubles).isEmpty();
            assertThat(ModelMirror.of(probe.batches, new Random(seed)))
                    .isEqualTo(SelectedTables.of(source, probe.database));
        }
    }

    /** While the account has rights on some columns only, each table is either right or stopped with the grant that it needs. */
    private void writeUnderColumnGrants(Probe probe, RandomSession session, int seed) throws Exception {
        probe.catchUp();
        probe.close();
        assertThat(probe.troubles).isEmpty();
        String user = probe.database;
        Random chance = new Random(seed);
        StringBuilder grants = new StringBuilder("REVOKE SELECT ON " + probe.database + ".* FROM " + user + ";");
        session.columns()
                .forEach((table, columns) -> grants.append("GRANT SELECT "
                        + (chance.nextBoolean()
                                ? ""
                                : columns.stream()
                                        .limit(1 + chance.nextInt(columns.size()))
                                        .collect(joining(", ", "(", ")")))
                        + " ON " + table + " TO " + user + ";"));
        probe.run(grants.toString());
        session.log.add("-- " + grants);
        session.write();
        FilePosition end = CaptureView.endOf(source).file();
        probe.takeUntil(() -> {
            CaptureState state = StateCodec.decode(probe.state()).orElseThrow();
            return state.position().file().hasReached(end)
                    && state.tables().stream()
                            .allMatch(table -> CaptureView.isCaughtUp(table)
                                    || !table.problem().isEmpty());
        });
        probe.close();
        Map<String, TableRows> mirrored = ModelMirror.of(probe.batches, chance);
        Map<String, TableRows> selected = SelectedTables.of(source, probe.database);
        for (CaptureState.Table table :
                StateCodec.decode(probe.state()).orElseThrow().tables()) {
            if (table.problem().isEmpty()) {
                assertThat(mirrored.get(table.name().table()))
                        .isEqualTo(selected.get(table.name().table()));
            }
        }
        assertThat(probe.troubles).allMatch(message -> message.contains("Run GRANT SELECT ON"));
        probe.troubles.clear();
        probe.run("GRANT SELECT ON " + probe.database + ".* TO " + user);
    }
}
