package io.hivesync.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Copied;
import io.hivesync.model.Coverage;
import io.hivesync.model.HiveName;
import io.hivesync.model.Phase;
import io.hivesync.model.RowCounts;
import io.hivesync.model.TableId;
import io.hivesync.store.Location;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins the status rows, which the views of the housekeeping database read. {@link StoredJson} says what a failure means. */
class StoredStatusTest {
    private static final HiveName TABLE = new HiveName("lake", "sales");
    private static final String KEY = StoredJson.tableId().key();

    private static List<StatusEntry> statusOf(String target, Phase phase) {
        TableId id = StoredJson.read(StoredJson.tableId(target), TableId.class);
        Coverage watermark =
                new Coverage(0, 7, id.created(), id.created(), phase, 1_700_000_001_000L, new Copied(9, 10));
        return StatusEntries.state(
                new Progress(
                        id,
                        List.of(id.first()),
                        watermark,
                        List.of(),
                        Set.of(),
                        id.created(),
                        true,
                        false,
                        new RowCounts(1, 2, 3, 4, 5, 6),
                        null),
                TABLE);
    }

    @Test
    void aRowBeginsWithItsRank() {
        String json = StoredJson.compact("""
                {"rank":"01","kind":"STATE","subject":"ab","life":"cd","values":{"state":"gone"}}""");
        StatusEntry row = StoredJson.read(json, StatusEntry.class);

        assertThat(Json.print(row)).isEqualTo(json);
        assertThat(StoredJson.enumsIn(row)).containsExactly("STATE FRESH STOP MADE CLEARED");
    }

    @ParameterizedTest
    @CsvSource({
        "MIRROR, false, false, mirror, 19e1b6d0dd9d3dd30e4369a3",
        "MIRROR, true, false, shard, 2733bc6e28c1625b0e9805b8",
        "MIRROR, false, true, existing, 19e1b6d0dd9d3dd30e4369a3",
        "ORC_LOG, false, false, log, 2b06ac3d9bf39c2b299ab531",
        "ORC_LOG, true, false, log, dd8ac0872dbc80dc2ece0926",
        "ORC_LOG, false, true, log, 2b06ac3d9bf39c2b299ab531",
        "PARQUET_LOG, false, false, log, f47dfb68bb19ec2bf2b0b63b",
        "PARQUET_LOG, true, false, log, 7c81cc5a75814d35616ef26e",
        "PARQUET_LOG, false, true, log, f47dfb68bb19ec2bf2b0b63b",
        "ORC_LOG, true, true, log, dd8ac0872dbc80dc2ece0926",
        "PARQUET_LOG, true, true, log, 7c81cc5a75814d35616ef26e"
    })
    void theSubjectOfEachKindOfTarget(String mode, boolean shards, boolean existing, String kind, String subject) {
        List<StatusEntry> rows = statusOf(StoredJson.target(mode, shards, existing), Phase.STREAMING);

        assertThat(rows).extracting(StatusEntry::subject).containsExactly(subject, subject);
        assertThat(rows.get(0).values()).containsEntry("kind", kind);
    }

    @Test
    void theStateOfATable() {
        StatusEntry row = statusOf(StoredJson.TARGET, Phase.COPYING).get(0);

        assertThat(row.rank())
                .matches(
                        StoredJson.SEQUENCE_TEXT + " " + StoredJson.SEQUENCE_TEXT + " 0 0000000000000007 [0-9a-f]{16}");
        assertThat(Json.print(row)).contains("\"life\":\"" + KEY + "\"");
        assertThat(row.values()).isEqualTo(StoredJson.read("""
                {"source":"db1:3306","source_database":"shop","source_table":"orders","hive_table":"lake.sales","kind":"mirror",
                 "state":"copying","rows_copied":"9","rows_estimated":"10","total_inserted":"1","total_updated":"2",
                 "total_deleted":"3","total_copied":"4","total_repaired":"5","total_rescued":"6"}""", Map.class));
    }

    @Test
    void howFreshATableIs() {
        StatusEntry row = statusOf(StoredJson.TARGET, Phase.STREAMING).get(1);

        assertThat(row.rank()).isEqualTo("0000018bcfe56be8");
        assertThat(row.values()).isEqualTo(Map.of("time", "2023-11-14 22:13:21", "second", "1700000001"));
    }

    @Test
    void whatAFlowHasMade() {
        StatusEntry row = StatusEntries.made(StoredJson.tableId(), new Location(TABLE, false, Optional.empty()))
                .get(0);

        assertThat(row.subject()).isEqualTo("b48eb2263b810783207b5459");
        assertThat(row.values())
                .isEqualTo(Map.of(
                        "kind", "table", "name", "lake.sales", "removal", "DROP TABLE IF EXISTS `lake`.`sales`"));
        assertThat(StoredJson.constantsOf(StatusEntries.Thing.class)).isEqualTo("TABLE VIEW HOURS MARKS");
    }
}
