package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.order.Applier;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** What the sink does beside its rounds: compaction, and the sweep. */
@ExtendWith(LocalStack.class)
@Isolated
class HousekeepingIT {
    private final String database = "keep_" + System.nanoTime();
    private final List<String> warnings = new ArrayList<>();
    private final Instant start = Instant.now();
    private final HiveServer hive;
    private final HiveSession session;
    private final Compactions compactions;

    HousekeepingIT(HiveServer hive) throws Exception {
        this.hive = hive;
        this.session = new HiveSession(Sinks.connections(hive), Mirror.PATIENCE);
        this.compactions = new Compactions(session, warnings::add);
        hive.run("CREATE DATABASE " + database);
    }

    @Test
    void asksOnceDeltasPileUpUnlessTheTableForbidsIt() throws Exception {
        HiveName counted = create("counted", "v");
        HiveName outgrown = create("outgrown", "v");
        HiveName forbidding = create("forbidding", "v");
        hive.run("ALTER TABLE " + forbidding + " SET TBLPROPERTIES ('NO_AUTO_COMPACTION'='TRUE')");
        hive.run("CREATE DATABASE no_" + database + " WITH DBPROPERTIES ('no_auto_compaction'='true');"
                + " CREATE TABLE no_" + database + ".t (id INT)"
                + session.dialect().storage("id", "", Map.of()));
        for (int i = 0; i < 19; i++) {
            compactions.wrote(counted);
        }
        compactions.saw(new DeltaCount(new TablePartition(outgrown, ""), 19, true));
        compactions.attend(start);
        assertThat(requests()).isEmpty();

        compactions.wrote(counted);
        compactions.saw(new DeltaCount(new TablePartition(outgrown, ""), 20, true));
        compactions.saw(new DeltaCount(new TablePartition(new HiveName("no_" + database, "t"), ""), 100, true));
        compactions.saw(new DeltaCount(new TablePartition(forbidding, ""), 100, true));
        compactions.saw(new DeltaCount(new TablePartition(new HiveName(database, "dropped"), ""), 100, false));
        compactions.attend(start);
        compactions.saw(new DeltaCount(new TablePartition(counted, ""), 100, false));
        compactions.attend(start.plusSeconds(59));

        assertThat(requests())
                .satisfiesExactlyInAnyOrder(
                        one -> assertThat(one).contains("\tcounted\t", "MINOR"),
                        one -> assertThat(one).contains("\toutgrown\t", "MAJOR"));
        assertThat(warnings).isEmpty();
    }

    @Test
    @LongTest
    void warnsOfARequestThatNoWorkerTakesAndMakesNoSecond() throws Exception {
        hive.restart(Map.of("hive.compactor.worker.threads", "0"));
        try {
            HiveName table = create("t", "v");
            for (int minute : List.of(0, 1, 30, 31, 32)) {
                compactions.saw(new DeltaCount(new TablePartition(table, ""), 100, false));
                compactions.attend(start.plus(Duration.ofMinutes(minute)));
                assertThat(warnings).hasSize(minute < 31 ? 0 : 1);
            }
            assertThat(requests()).hasSize(1);
            assertThat(warnings.get(0)).contains(table.toString(), "hive.compactor.worker.threads");
        } finally {
            hive.restart(Map.of());
        }
    }

    @Test
    @LongTest
    void warnsOfACompactionThatFails() throws Exception {
        assumeTrue(hive.line() == HiveLine.FOUR, "Only query-based compaction fails on a backtick.");
        HiveName table = create("t", "`a``b`");
        hive.run(("INSERT INTO " + table + " VALUES (1, 1);").repeat(2));
        compactions.saw(new DeltaCount(new TablePartition(table, ""), 20, true));
        compactions.attend(start);
        Poll.until(
                "the compaction to fail",
                Duration.ofMinutes(3),
                () -> requests().get(0).contains("\tfailed\t"));

        compactions.attend(start.plusSeconds(1));
        compactions.saw(new DeltaCount(new TablePartition(table, ""), 20, true));
        compactions.attend(start.plus(Duration.ofMinutes(5)));

        assertThat(warnings).singleElement().asString().contains(table + " has failed: ", "COMPACT 'major'");
        assertThat(requests()).hasSize(1);
    }

    @Test
    @LongTest
    void aRequestWithNothingToCompactIsNoFailure() throws Exception {
        assumeTrue(hive.line() == HiveLine.FOUR, "Only Hive 4 refuses requests.");
        compactions.saw(new DeltaCount(new TablePartition(create("t", "v"), ""), 20, false));
        compactions.attend(start);
        Poll.until("the refusal", Duration.ofMinutes(3), () -> requests().get(0).contains("\trefused\t"));

        compactions.attend(start.plusSeconds(1));

        assertThat(warnings).isEmpty();
    }

    @Test
    void oneSweepCondensesAnyNumberOfEntriesAndKeepsLaterOnes() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1)));
        String progress = table.housekeeping + ".progress";
        hive.run("INSERT INTO " + progress + " SELECT flow, CONCAT(entry, n), progress, fact FROM " + progress
                + " LATERAL VIEW POSEXPLODE(SPLIT(SPACE(2400), ' ')) many AS n, blank");

        Applier.Sweep sweep = sink.beginSweep();
        MadeUpTable.apply(sink, table.write(Row.of(2)));
        sweep.run();

        assertThat(hive.run("SELECT GET_JSON_OBJECT(progress, '$.watermark.number') FROM " + progress
                        + " WHERE progress <> ''"))
                .containsExactly("2");
    }

    @Test
    @LongTest
    void twoSweepsRemoveTheTombstonesOfALargeBacklog() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink();
        for (int first = 0; first < 250_000; first += 25_000) {
            MadeUpTable.apply(
                    sink,
                    table.delete(IntStream.range(first, first + 25_000)
                            .mapToObj(Row::of)
                            .toArray(Row[]::new)));
        }
        sink.beginSweep().run();
        sink.beginSweep().run();
        assertThat(hive.run("SELECT DISTINCT kind FROM " + table.housekeeping + ".tombstones"))
                .containsExactly("SETTLED");
    }

    @Test
    void asksThroughTheMetastoreWhereThereIsNoPool() throws Exception {
        HiveName table = create("t", "v");
        HiveName forbidding = create("forbidding", "v");
        hive.run("ALTER TABLE " + forbidding + " SET TBLPROPERTIES ('NO_AUTO_COMPACTION'='TRUE')");
        try (Warehouse warehouse = Sinks.warehouse(hive.metastoreUri(), 0)) {
            Compactions direct = new Compactions(warehouse.metastore(), warnings::add);
            for (HiveName name : List.of(table, forbidding, new HiveName(database, "dropped"))) {
                direct.saw(new DeltaCount(new TablePartition(name, ""), 20, false));
            }
            direct.attend(start);
            direct.attend(start.plusSeconds(1));
        }
        assertThat(requests()).singleElement().asString().contains("\tt\t", "MINOR");
        assertThat(warnings).isEmpty();
    }

    private HiveName create(String name, String column) throws Exception {
        HiveName table = new HiveName(database, name);
        hive.run("CREATE TABLE " + table + " (id INT, " + column + " INT)"
                + session.dialect().storage("id", "", Map.of()));
        return table;
    }

    private List<String> requests() throws IOException, SQLException {
        return hive.run("SHOW COMPACTIONS").stream()
                .filter(row -> row.contains(database + "\t"))
                .toList();
    }
}
