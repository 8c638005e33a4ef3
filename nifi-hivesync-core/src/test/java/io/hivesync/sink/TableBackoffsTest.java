package io.hivesync.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.StoreException;
import io.hivesync.testing.ManualClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TableBackoffsTest {
    private static final TableId TABLE = new TableId("db1:3306", new TableName("shop", "orders"), Sequence.NONE);

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final ManualClock clock = new ManualClock();
    private final TableBackoffs<TableId> backoffs = new TableBackoffs<>(clock);

    private void failFor(int minutes, StoreException failure) {
        for (int i = 0; i < minutes; i++) {
            clock.advance(Duration.ofMinutes(1));
            backoffs.failed(TABLE, failure);
        }
    }

    private void failWhileHiveWorks(int minutes, StoreException failure) {
        for (int i = 0; i < minutes; i++) {
            backoffs.sawStatusWritten(clock.now().plusSeconds(1));
            failFor(1, failure);
        }
    }

    @Test
    void onlyTheTimeInWhichHiveTookOtherWritesCounts() {
        StoreException fault = StoreException.unclear("A job failed.");
        failFor(60, fault);
        assertThat(backoffs.persists(TABLE)).isTrue();
        failWhileHiveWorks(5, fault);
        assertThat(backoffs.isHopeless(TABLE, PATIENCE)).isFalse();

        failWhileHiveWorks(1, fault);
        assertThat(backoffs.isHopeless(TABLE, PATIENCE)).isTrue();

        backoffs.succeeded(TABLE);
        assertThat(backoffs.isHopeless(TABLE, PATIENCE)).isFalse();
        assertThat(backoffs.persists(TABLE)).isFalse();
    }

    @Test
    void aLockIsNeverHopeless() {
        failWhileHiveWorks(60, StoreException.retryable("The table is locked."));

        assertThat(backoffs.isHopeless(TABLE, PATIENCE)).isFalse();
    }
}
