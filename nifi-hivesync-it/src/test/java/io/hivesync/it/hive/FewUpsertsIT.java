package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.store.Tombstone;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The short MERGE that the SQL path has for a few inserts and updates. */
@ExtendWith(LocalStack.class)
class FewUpsertsIT {
    @Test
    void lateRowsAreStoppedByDeletesNewerRowsAndTheSettledMarkAlone(HiveServer hive) throws Exception {
        MadeUpTable table =
                new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT), Column.of(2, "v", ColumnType.TEXT));
        Batch settled = table.write(Row.of(1, "settled"));
        Batch late = table.write(Row.of(2, "deleted"), Row.of(3, "overtaken"), Row.of(4, "late"));
        Batch deletes = table.delete(Row.of(2, ""), Row.of(5, ""));
        Batch newer = table.write(Row.of(3, "newer"), Row.of(5, "again"), Row.of(6, "first"));
        Batch update = table.write(Row.of(6, "second"));
        BatchApplier sink = table.newSink(null);
        Sinks.destination(Sinks.connections(hive), table.housekeeping, null, table.warnings::add)
                .mirrors()
                .settle(List.of(
                        Tombstone.settled(settled.table(), settled.coverage().settled())));

        MadeUpTable.apply(sink, deletes);
        MadeUpTable.apply(sink, newer);
        MadeUpTable.apply(sink, settled, late, update);

        assertThat(table.hive("SELECT id, v FROM t"))
                .containsExactlyInAnyOrder("3\tnewer", "4\tlate", "5\tagain", "6\tsecond");
        assertThat(table.statements)
                .filteredOn(sql -> sql.startsWith("MERGE") && !sql.contains("THEN DELETE"))
                .hasSize(2);
    }
}
