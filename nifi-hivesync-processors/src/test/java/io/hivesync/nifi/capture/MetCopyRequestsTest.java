package io.hivesync.nifi.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.order.RepairRequests;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetCopyRequestsTest {
    private static final TableId FIRST = id("orders", 100, 1);
    private static final TableId SECOND = id("orders", 100, 2);

    private static TableId id(String table, long epoch, long transaction) {
        return new TableId("db1:3306", new TableName("shop", table), new Sequence(epoch, transaction, 0));
    }

    /** Each table's last copy began after batch 5. */
    private static boolean isMet(TableId requested, long afterBatch, TableId... present) {
        List<?> tables = Stream.of(present)
                .map(id -> Map.of("generation", Map.of("id", id, "chain", Map.of("copiedAfter", 5))))
                .toList();
        CaptureState state = StoredJson.read(Json.print(Map.of("tables", tables)), CaptureState.class);
        return !MetCopyRequests.among(Map.of(requested.key(), afterBatch), state)
                .isEmpty();
    }

    @Test
    void aRequestIsMetByACopyThatBeganAfterItsBatch() {
        assertThat(isMet(FIRST, 5, FIRST)).isTrue();
        assertThat(isMet(FIRST, 6, FIRST)).isFalse();
    }

    @Test
    void aRequestIsMetByANewerGenerationOfItsTable() {
        assertThat(isMet(FIRST, RepairRequests.ANEW, SECOND)).isTrue();
        assertThat(isMet(SECOND, 1, FIRST)).isFalse();
    }

    @Test
    void aRenamedTableKeepsItsRequestWhenAnotherTakesItsName() {
        assertThat(isMet(FIRST, 6, FIRST, SECOND)).isFalse();
    }

    @Test
    void anotherCapturesRequestIsLeft() {
        assertThat(isMet(id("orders", 99, 1), 1, SECOND)).isFalse();
        assertThat(isMet(id("items", 100, 1), 1, SECOND)).isFalse();
    }
}
