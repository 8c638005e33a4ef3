package io.hivesync.hive.log;

import io.hivesync.hive.jdbc.ExpectedSql;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.jdbc.WriteTurns;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Naming;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.status.Zones;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogSqlTest {
    private static final TableDefinition SHAPE = TableDefinition.of(
            List.of(
                    Column.of(1, "id", ColumnType.INT),
                    Column.of(2, "a note", ColumnType.TEXT),
                    Column.of(3, "due", ColumnType.DATE)),
            List.of(0));

    private static void check(String name, Target.Mode mode, String serde, Map<String, String> storage)
            throws Exception {
        TableName source = new TableName("shop", "orders");
        Sequence start = new Sequence(1, 0, 0);
        TableId id = new TableId(
                "db1",
                new Naming(source, new Target.Log(new TableName("shop", "orders_log"), mode, false, false), start),
                start);
        Map<String, String> properties = new HashMap<>(storage);
        properties.putAll(new LogOwnership("flow", mode, id.origin(), ZoneOffset.UTC, ZoneOffset.UTC).toProperties());
        List<String> columns = new ArrayList<>();
        HiveColumn.of(SHAPE, LogTable.spellingOf(mode))
                .forEach(column -> columns.add(
                        LogTable.nameOf(column, mode) + "=" + column.type().name()));
        Stream.of(OwnColumn.values())
                .forEach(own ->
                        columns.add(own.hiveName() + "=" + own.declaration().split(" ", 3)[1]));
        columns.addAll(List.of("", "dt=string", "hr=string"));
        LogRow row = new LogRow(
                id,
                SHAPE,
                new Sequence(1, 2, 0),
                "1:1",
                Row.of(1, ExpectedSql.HOSTILE, "2024-02-30"),
                LogEntry.of(
                        LogEntry.Kind.INSERT,
                        Instant.parse("2024-12-31T09:30:00Z").toEpochMilli()));

        ExpectedSql.check(name, hive -> {
            hive.describe(serde, properties, columns.toArray(String[]::new));
            SinkSettings settings =
                    new SinkSettings("flow", "hivesync", new Zones(ZoneOffset.UTC, false), null, null, null);
            LogTable log =
                    new OwnLogs(hive.session, settings, warning -> {}).create(LogId.of(id), SHAPE, LogScope.USUAL);
            new SqlAppend(
                            hive.session,
                            new WriteFence(hive.session, "hivesync"),
                            new WriteTurns(hive.session, "hivesync"))
                    .append(log, List.of(row));
        });
    }

    @Test
    void anAcidLogTakesAMergeThatSkipsTheRowsItHas() throws Exception {
        check("log-acid", Target.Mode.ORC_LOG, "OrcSerde", Map.of("transactional", "true"));
    }

    @Test
    void aParquetLogTakesAnInsertThatSkipsTheRowsItHas() throws Exception {
        check("log-parquet", Target.Mode.PARQUET_LOG, "ParquetHiveSerDe", Map.of());
    }
}
