package io.hivesync.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TableBackoffsTest {
    private static final TableId TABLE = new TableId("db1:3306", new TableName("shop", "orders"), Sequence.NONE);

    private final TableBackoffs troubles = new TableBackoffs(Duration.ofMinutes(5));
    private Instant now = Instant.EPOCH;

    private void failFor(int minutes, StoreException fault) {
        for (int i = 0; i < minutes; i++) {
            now = now.plusSeconds(60);
            troubles.note(Set.of(TABLE), Map.of(TABLE, fault), now);
        }
    }

    private void failWhileHiveWorks(int minutes, StoreException fault) {
        for (int i = 0; i < minutes; i++) {
            troubles.hiveTookReport(now.plusSeconds(1));
            failFor(1, fault);
        }
    }

    @Test
    void onlyTheTimeInWhichHiveTookOtherWritesCounts() {
        StoreException fault = StoreException.unclear("A job failed.");
        failFor(60, fault);
        assertThat(troubles.persists(TABLE)).isTrue();
        failWhileHiveWorks(5, fault);
        assertThat(troubles.isHopeless(TABLE)).isFalse();

        failWhileHiveWorks(1, fault);
        assertThat(troubles.isHopeless(TABLE)).isTrue();

        troubles.note(Set.of(TABLE), Map.of(), now);
        assertThat(troubles.isHopeless(TABLE)).isFalse();
        assertThat(troubles.persists(TABLE)).isFalse();
    }

    @Test
    void aLockIsNeverHopeless() {
        failWhileHiveWorks(60, StoreException.retryable("The table is locked."));

        assertThat(troubles.isHopeless(TABLE)).isFalse();
    }
}
