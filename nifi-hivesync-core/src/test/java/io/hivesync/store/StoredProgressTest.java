package io.hivesync.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableId;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Json;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins what the ledger holds of a table. {@link StoredJson} says what a failure means. */
class StoredProgressTest {
    private static final String COVERAGE = StoredJson.compact("""
            {"previous":6,"number":7,"settled":%1$s,"floor":%1$s,"phase":"COPYING","sourceTime":8,"copied":{"rows":9,"estimate":10}}""", StoredJson.SEQUENCE);
    private static final String PROGRESS =
            StoredJson.compact("""
            {"table":%1$s,"names":[%2$s],"watermark":%3$s,"ahead":[%3$s],
             "parts":[{"batch":%3$s,"part":{"operation":"UPDATE","all":["INSERT","UPDATE"]}}],
             "purged":%4$s,"complete":true,"dropped":false,
             "tally":{"inserted":1,"updated":2,"deleted":3,"copied":4,"repaired":5,"rescued":6}}""", StoredJson.TABLE_ID, StoredJson.NAMING, COVERAGE, StoredJson.SEQUENCE);

    @Test
    void progress() {
        Progress progress = StoredJson.read(PROGRESS, Progress.class);

        assertThat(Json.print(progress)).isEqualTo(PROGRESS);
        assertThat(StoredJson.enumsIn(progress))
                .containsExactlyInAnyOrder("COPYING STREAMING STALE DROPPED", StoredJson.OPERATIONS);
    }

    @Test
    void progressWithHeldBatches() {
        String json = PROGRESS.replaceFirst("}$", Matcher.quoteReplacement(",\"received\":" + PROGRESS + "}"));

        Progress progress = StoredJson.read(json, Progress.class);

        assertThat(progress.received()).isEqualTo(StoredJson.read(PROGRESS, Progress.class));
        assertThat(Json.print(progress)).isEqualTo(json);
    }

    @Test
    void theKindsOfTombstone() {
        assertThat(StoredJson.constantsOf(Tombstone.Kind.class)).isEqualTo("DELETED ADDED REMOVED SETTLED");
    }

    @ParameterizedTest
    @CsvSource({
        "ORC_LOG, false, false, 89b77bcaa357",
        "ORC_LOG, true, false, 033ec4205ba4",
        "ORC_LOG, false, true, 8b07d4dc48d0",
        "PARQUET_LOG, false, false, dff399092848",
        "PARQUET_LOG, true, false, 2c9373478f55",
        "PARQUET_LOG, false, true, 3533b9b5792a",
        "ORC_LOG, true, true, 67c2f0b858b0",
        "PARQUET_LOG, true, true, 8789110b55c1"
    })
    void theKeyOfEachKindOfChangeLog(String mode, boolean shards, boolean existing, String key) {
        TableId table = StoredJson.read(StoredJson.tableId(StoredJson.target(mode, shards, existing)), TableId.class);

        assertThat(LogId.of(table).key()).isEqualTo(key);
    }
}
