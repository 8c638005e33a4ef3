package io.hivesync.mysql.capture.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.FakeHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyScheduleTest {
    private static final Position POSITION = new Position(new FilePosition("binlog.000001", 4), null, "1");
    private static final TableUnavailable LOCKED = new TableUnavailable(TableUnavailable.Reason.BUSY, "it is locked.");

    private final FakeHost host = new FakeHost();
    private final CaptureSettings settings = FakeHost.settings(TableRules.NONE);
    private final TrackedTables tables = new TrackedTables(
            "db:3306",
            List.of(),
            List.of(new TableName("shop", "a"), new TableName("shop", "b")),
            null,
            settings,
            host);
    private final TrackedTable table = tables.find(new TableName("shop", "a"));
    private final CopySchedule schedule = new CopySchedule(settings, tables, () -> POSITION, () -> {}, host);

    private void assertWaitsFor(Duration time) {
        host.clock.advance(time.minusMillis(1));
        assertThat(schedule.pick(table::equals, 1)).isEmpty();
        host.clock.advance(Duration.ofMillis(1));
        assertThat(schedule.pick(table::equals, 1)).hasSize(1);
    }

    @Test
    void tablesTakeTurnsAndNoneIsReadTwiceAtOnce() {
        List<String> order = new ArrayList<>();
        for (int turn = 0; turn < 4; turn++) {
            TableRevision next = schedule.pick(any -> true, 1).get(0);
            assertThat(schedule.pick(next.table()::equals, 1)).isEmpty();
            order.add(next.name().table());
            host.clock.advance(Duration.ofMillis(1));
            schedule.readEnded(next.table());
        }

        assertThat(String.join("", order)).isIn("abab", "baba");
    }

    @Test
    void aFailedTableIsTriedAgainAfterFiveSeconds() {
        schedule.failed(table, LOCKED);

        assertWaitsFor(Duration.ofSeconds(5));
    }

    @Test
    void aCopiedTableRestsFourTimesAsLongAsItsCopyTook() {
        host.clock.advance(Duration.ofHours(1));
        schedule.began(table, new CopyPoint(POSITION));
        host.clock.advance(Duration.ofMinutes(3));
        schedule.ended(table);

        assertWaitsFor(Duration.ofMinutes(12));
    }

    @Test
    void aLongReadThatFailsIsFollowedByALongRest() {
        schedule.readStarted(table);
        host.clock.advance(Duration.ofMinutes(1));
        schedule.readEnded(table);
        schedule.failed(table, LOCKED);
        schedule.rest(table);

        assertWaitsFor(Duration.ofMinutes(4));
    }

    /** Fails the table every five seconds for ten minutes, and returns the seconds at which the list grew. */
    private List<Integer> secondsOfReports(TableUnavailable fault, List<String> log) {
        List<Integer> seconds = new ArrayList<>();
        for (int second = 0; second < 600; second += 5) {
            schedule.failed(table, fault);
            if (log.size() > seconds.size()) {
                seconds.add(second);
            }
            host.clock.advance(Duration.ofSeconds(5));
        }
        return seconds;
    }

    @Test
    void aLockIsReportedAfterHalfAMinuteAndThenEveryFourMinutes() {
        assertThat(secondsOfReports(LOCKED, host.warnings)).containsExactly(35, 280, 525);
        assertThat(table.problem()).isEmpty();
    }

    @Test
    void aRefusalIsReportedAtOnceAndThenEveryFourMinutes() {
        assertThat(secondsOfReports(TableUnavailable.refused("no grant."), host.errors))
                .containsExactly(0, 245, 490);
        assertThat(table.problem()).isEqualTo("Table shop.a is out of step: no grant.");
    }
}
