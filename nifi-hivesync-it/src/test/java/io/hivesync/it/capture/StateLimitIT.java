package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Probe;
import io.hivesync.model.Batch;
import io.hivesync.model.Phase;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.bench.MadeUpSchema;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.util.Digests;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What capture does with more tables than Max State Size holds whole. */
@ExtendWith(LocalStack.class)
@Tag("source")
class StateLimitIT {
    private static final int TABLES = 40;

    private final Probe probe;

    StateLimitIT(MySqlServer source) throws IOException {
        probe = new Probe(source, 1 << 20);
        probe.stateBytes = 12 << 10;
        MadeUpSchema schema = new MadeUpSchema();
        probe.run(IntStream.range(0, TABLES)
                .mapToObj(n -> "t" + (100 + n))
                .map(table -> schema.createTable(table) + "INSERT INTO " + table + " (id) VALUES (1);")
                .collect(joining()));
    }

    @AfterEach
    void stop() throws IOException {
        probe.close();
        probe.run("DROP DATABASE " + probe.database);
    }

    private CaptureState state() {
        return StateCodec.decode(probe.state()).orElseThrow();
    }

    private List<String> copied() {
        return probe.batches.stream()
                .filter(batch -> batch.tally().copied() > 0)
                .map(batch -> batch.naming().name().table())
                .toList();
    }

    @Test
    void columnsThatDoNotFitComeBackFromTheCatalogUnlessTheyHaveChanged() throws Exception {

        probe.catchUp();
        probe.run(
                "ALTER TABLE t100 ADD first_added INT NOT NULL DEFAULT 7 FIRST, ADD gone INT; ALTER TABLE t100 DROP gone");
        probe.catchUp();
        TableDefinition altered = Lists.reverse(probe.batches).stream()
                .filter(batch -> batch.naming().name().table().equals("t100"))
                .findFirst()
                .orElseThrow()
                .definition();
        assertThat(state().tables()).hasSize(TABLES).allMatch(table -> table.outline() != null);

        // Another node has nothing but the state.
        probe.close();
        probe.link = new CaptureLink(Optional.empty());
        probe.batches.clear();
        probe.run("""
                INSERT INTO t101 (id) VALUES (2); ALTER TABLE t101 ADD late INT FIRST; INSERT INTO t101 (id) VALUES (3);
                RENAME TABLE t102 TO renamed; DROP TABLE t103; INSERT INTO t100 (id) VALUES (2); INSERT INTO t104 (id) VALUES (2)""");
        probe.catchUp();

        assertThat(copied()).containsExactlyInAnyOrder("t101", "renamed");
        assertThat(probe.rows("t101")).map(row -> row.get(1)).containsExactly("1", "2", "3");
        assertThat(probe.changes("t104")).hasSize(1);
        assertThat(probe.batches)
                .filteredOn(batch -> batch.naming().name().table().equals("t100"))
                .map(Batch::definition)
                .containsOnly(altered);
        assertThat(probe.batches)
                .filteredOn(batch -> batch.coverage().phase() == Phase.DROPPED)
                .map(batch -> batch.naming().name().table())
                .containsExactly("t103");
        assertThat(probe.troubles).isEmpty();
    }

    @Test
    void onlyTheTablesThatDoNotFitStopAndTheyGoOnOnceOthersAreDropped() throws Exception {

        probe.catchUp();
        List<String> added = IntStream.range(0, 5 * TABLES)
                .mapToObj(n -> "x" + Digests.hex("t" + n, 60))
                .toList();
        probe.run(added.stream()
                        .map(table -> "CREATE TABLE " + table + " (id INT PRIMARY KEY);")
                        .collect(joining()) + "INSERT INTO t100 (id) VALUES (2)");
        probe.takeUntil(() -> probe.changes("t100").size() == 2 && !probe.troubles.isEmpty());

        // A late table may still find room that an earlier one lacked, so only the state says which were left out.
        List<String> stored =
                state().tables().stream().map(table -> table.name().table()).toList();
        String unfit = Lists.reverse(added).stream()
                .filter(table -> !stored.contains(table))
                .findFirst()
                .orElseThrow();
        probe.run("INSERT INTO " + unfit + " VALUES (5); INSERT INTO t100 (id) VALUES (3)");
        probe.takeUntil(() -> probe.changes("t100").size() == 3);

        assertThat(StateCodec.sizeOf(probe.state())).isLessThan(probe.stateBytes);
        assertThat(probe.troubles)
                .allMatch(error -> error.contains("no room for it within Max State Size, 12 KB")
                        && error.contains("The other tables go on"));
        assertThat(state().tables())
                .map(table -> table.name().table())
                .contains("t100", "t139")
                .doesNotContain(unfit);

        probe.restartFrom(probe.state());
        probe.batches.clear();
        probe.run("INSERT INTO " + unfit + " VALUES (6)");
        probe.run("DROP TABLE "
                + added.stream().filter(table -> !table.equals(unfit)).collect(joining(", ")));
        probe.catchUp();

        assertThat(copied()).containsExactly(unfit);
        assertThat(probe.rows(unfit)).containsExactly(List.of("5"), List.of("6"));
        assertThat(state().tables()).hasSize(TABLES + 1);
    }
}
