package io.hivesync.hive.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.RecordingHive;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionsTest {
    private static final HiveName TABLE = new HiveName("shop", "orders");
    private static final String MINOR = "ALTER TABLE `shop`.`orders` COMPACT 'minor'";

    private final RecordingHive hive = new RecordingHive(4);
    private final List<String> warnings = new ArrayList<>();
    private final Compactions compactions = new Compactions(hive.session, warnings::add);

    private void attendAfter(Duration time) throws StoreException {
        hive.clock.advance(time);
        compactions.attend(hive.clock.now());
    }

    private void pileUpAndAttendAfter(Duration time) throws StoreException {
        compactions.saw(new DeltaCount(new TablePartition(TABLE, ""), 20, false));
        attendAfter(time);
    }

    private List<String> requests() {
        return hive.statements.stream().filter(sql -> sql.startsWith("ALTER")).toList();
    }

    private void hiveShows(String state, String error) {
        hive.answer(
                "SHOW COMPACTIONS",
                () -> List.of(List.of("5", "shop", "orders", " --- ", "MINOR", state, "", "", "", "", "", "", error)));
    }

    private void hiveRefuses(String error) {
        hive.answer("ALTER", () -> {
            throw new SQLException("Error while compiling statement: FAILED: " + error);
        });
    }

    @Test
    void hiveHearsNothingBeforeTheTwentiethDelta() throws StoreException {
        for (int i = 0; i < 19; i++) {
            compactions.wrote(TABLE);
        }
        attendAfter(Duration.ofHours(1));
        assertThat(hive.statements).isEmpty();
        compactions.wrote(TABLE);
        attendAfter(Duration.ZERO);
        assertThat(requests()).containsExactly(MINOR);
    }

    @Test
    void deltasThatOutgrowTheirBaseGetAMajorCompactionAndThePartitionStaysText() throws StoreException {
        compactions.saw(new DeltaCount(new TablePartition(TABLE, "land=a%27b/day=1"), 20, true));
        attendAfter(Duration.ZERO);
        assertThat(requests())
                .containsExactly(
                        "ALTER TABLE `shop`.`orders` PARTITION (`land`='a\\u0027b', `day`='1') COMPACT 'major'");
    }

    @Test
    void requestsAreAMinuteApart() throws StoreException {
        pileUpAndAttendAfter(Duration.ZERO);
        pileUpAndAttendAfter(Duration.ofSeconds(59));
        assertThat(requests()).hasSize(1);
        attendAfter(Duration.ofSeconds(1));
        assertThat(requests()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"'', TRUE, 0", "true, false, 0", "false, true, 1"})
    void theDatabaseAndThenTheTableCanForbidIt(String database, String table, int expected) throws StoreException {
        hive.answer(
                "DESCRIBE DATABASE",
                () -> List.of(List.of("shop", database.isEmpty() ? "" : "{no_auto_compaction=" + database + "}")));
        hive.answer("SHOW TBLPROPERTIES", () -> List.of(List.of("NO_AUTO_COMPACTION", table)));
        pileUpAndAttendAfter(Duration.ZERO);
        assertThat(requests()).hasSize(expected);
    }

    @ParameterizedTest
    @CsvSource({"initiated, hive.compactor.worker.threads", "ready for cleaning, hive.compactor.cleaner.on"})
    void aStallIsReportedEveryHalfHour(String state, String remedy) throws StoreException {
        pileUpAndAttendAfter(Duration.ZERO);
        hiveShows(state, "");
        attendAfter(Duration.ZERO);
        attendAfter(Duration.ofMinutes(29));
        assertThat(warnings).isEmpty();
        attendAfter(Duration.ofMinutes(1));
        attendAfter(Duration.ofMinutes(29));
        assertThat(warnings).singleElement().asString().contains("shop.orders", remedy);
        attendAfter(Duration.ofMinutes(1));
        assertThat(warnings).hasSize(2);
    }

    @Test
    void onlyAMajorCompactionThatBeganLaterMeetsADemand() throws StoreException {
        List<List<String>> shown = new ArrayList<>(List.of(compaction(5, "MAJOR", "working")));
        hive.answer("SHOW COMPACTIONS", () -> shown);
        hive.answer("SHOW TBLPROPERTIES", () -> List.of(List.of("no_auto_compaction", "true")));
        compactions.demand(new TablePartition(TABLE, ""));
        attendAfter(Duration.ZERO);
        assertThat(requests()).isEmpty();

        shown.set(0, compaction(5, "MAJOR", "succeeded"));
        attendAfter(Duration.ZERO);
        shown.add(compaction(6, "MINOR", "succeeded"));
        attendAfter(Duration.ZERO);
        assertThat(requests()).hasSize(2).allMatch(sql -> sql.endsWith("'major'"));

        shown.add(compaction(7, "MAJOR", "failed"));
        attendAfter(Duration.ZERO);
        assertThat(requests()).hasSize(2);
        attendAfter(Duration.ofMinutes(1));
        assertThat(requests()).as("after one failure").hasSize(3);

        shown.add(compaction(8, "MAJOR", "failed"));
        attendAfter(Duration.ZERO);
        attendAfter(Duration.ofMinutes(29));
        assertThat(requests()).hasSize(3);
        attendAfter(Duration.ofMinutes(1));
        assertThat(requests()).hasSize(4);
        assertThat(warnings).singleElement().asString().contains("has failed");
        assertThat(compactions.owed()).containsExactly(TABLE);

        shown.add(compaction(9, "MAJOR", "ready for cleaning"));
        attendAfter(Duration.ZERO);
        assertThat(compactions.owed()).isEmpty();
    }

    private static List<String> compaction(int id, String type, String state) {
        return List.of(Integer.toString(id), "shop", "orders", " --- ", type, state, "", "", "", "", "", "", "");
    }

    @Test
    void noRequestIsMadeWhileOneIsRunning() throws StoreException {
        hiveShows("working", "");
        pileUpAndAttendAfter(Duration.ZERO);
        assertThat(requests()).isEmpty();
    }

    @Test
    void aFailedCompactionIsReportedOnceAndNotAskedForAgainForHalfAnHour() throws StoreException {
        pileUpAndAttendAfter(Duration.ZERO);
        hiveShows("failed", "No space left on device");
        attendAfter(Duration.ZERO);
        pileUpAndAttendAfter(Duration.ofMinutes(29));
        assertThat(warnings).singleElement().asString().contains("has failed: No space left on device");
        assertThat(requests()).hasSize(1);
        attendAfter(Duration.ofMinutes(1));
        assertThat(requests()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "SemanticException [Error 10001]: Table not found shop.orders, 0",
        "Execution Error. Compaction is already scheduled with state='initiated' and id=5, 0",
        "HiveAccessControlException Permission denied, 1"
    })
    void onlyARefusalThatMattersIsReported(String error, int expected) throws StoreException {
        hiveRefuses(error);
        pileUpAndAttendAfter(Duration.ZERO);
        assertThat(warnings).hasSize(expected);
    }
}
