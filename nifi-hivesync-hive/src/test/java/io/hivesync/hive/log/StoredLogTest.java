package io.hivesync.hive.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.columns.LogHistory;
import io.hivesync.model.Batch;
import io.hivesync.model.Coverage;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Compressed;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the table properties of a change log. {@link StoredJson} says what a failure means. */
class StoredLogTest {
    @ParameterizedTest
    @ValueSource(strings = {"ORC_LOG", "PARQUET_LOG"})
    void whoseItIs(String mode) {
        Target target = StoredJson.read(StoredJson.target(mode, false, false), Target.class);

        assertThat(new LogOwnership("mirror", target.mode(), "db1:3306/shop.orders", ZoneId.of("UTC"), ZoneId.of("UTC"))
                        .toProperties())
                .isEqualTo(Map.of(
                        "hivesync.format",
                        "1",
                        "hivesync.flow",
                        "mirror",
                        "hivesync.time.zone",
                        "UTC",
                        "hivesync.log",
                        mode,
                        "hivesync.log.source",
                        "db1:3306/shop.orders"));
    }

    @Test
    void theDefinitionsThatItsViewReadsBy() {
        TableId table = StoredJson.tableId();
        Coverage coverage = new Coverage(0, 1, Sequence.NONE, Sequence.NONE, Phase.STREAMING, 0);
        Batch batch = new Batch(table, table.first(), StoredJson.definition(), coverage, List.of());

        assertThat(LogHistory.NONE.with(List.of(batch)).toProperties())
                .isEqualTo(Map.of(
                        "hivesync.log.shapes",
                        Compressed.of(StoredJson.compact("""
                [{"shapes":[%s],"lives":{"db1:3306/shop.orders":%s}}]""", StoredJson.DEFINITION, StoredJson.SEQUENCE))));
    }
}
