package io.hivesync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Coverage;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Naming;
import io.hivesync.model.Phase;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LakeLogsTest extends LakeTrial {
    private static final TableName NAME = new TableName("db", "t_changes");
    private static final TableId ID = new TableId(
            "source",
            new Naming(NAME, new Target.Log(NAME, Target.Mode.ORC_LOG, false, false), Sequence.NONE),
            Sequence.NONE);

    private Batch batch(TableDefinition shape, LogEntry.Kind kind, Row... rows) {
        Sequence sequence = transaction();
        LogEntry entry = LogEntry.of(kind, Instant.parse("2024-12-31T09:30:00Z").toEpochMilli());
        return new Batch(
                ID,
                ID.first(),
                shape,
                new Coverage(0, 1, sequence, Sequence.NONE, Phase.STREAMING, 0),
                Stream.of(rows).map(row -> Change.logged(sequence, row, entry)).toList());
    }

    private static List<LogRow> rowsOf(Batch... batches) {
        return Stream.of(batches)
                .flatMap(batch -> batch.changes().stream().map(change -> LogRow.of(batch, change)))
                .toList();
    }

    @Test
    void eachChangeIsLoggedOnceAndATypeThatAColumnCannotHoldGetsAnother() throws Exception {
        Batch copy = batch(KEYED, LogEntry.Kind.COPY, Row.of(1, "a"), Row.of(2, "b"));
        TableDefinition retyped = TableDefinition.of(
                List.of(Column.of(1, "id", ColumnType.BIGINT), Column.of(2, "label", ColumnType.DATE)), List.of(0));
        Batch insert = batch(retyped, LogEntry.Kind.INSERT, Row.of(3L, "2024-12-31"));
        LogId log = LogId.of(ID);
        LogStore one = writer.logs();
        assertThat(one.prepare(log, List.of(copy), LogScope.USUAL)).isTrue();
        one.append(log, rowsOf(copy).subList(0, 1));

        LogStore other = newWriter(2).logs();
        assertThat(other.prepare(log, List.of(copy, insert), LogScope.USUAL)).isFalse();
        assertThat(other.holdsAll(log, rowsOf(copy))).isFalse();
        other.append(log, rowsOf(insert));
        one.append(log, rowsOf(copy));
        other.append(log, rowsOf(copy, insert));

        assertThat(rows("t_changes", "_hs_op", "id", "label", "label__date", "_hs_time"))
                .containsExactlyInAnyOrder(
                        "copy 1 a null 2024-12-31T09:30Z",
                        "copy 2 b null 2024-12-31T09:30Z",
                        "insert 3 null 2024-12-31 2024-12-31T09:30Z");
        Instant start = Instant.parse("2024-12-31T09:00:00Z");
        assertThat(one.commit(log, new OpenPartitions.Partition(log.key(), start, start.plusSeconds(3600))))
                .map(ClosedPartition::name)
                .contains("dt=2024-12-31/hr=09");
    }
}
