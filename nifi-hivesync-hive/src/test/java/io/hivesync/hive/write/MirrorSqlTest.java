package io.hivesync.hive.write;

import io.hivesync.columns.Comments;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.ExpectedSql;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.RowPacker;
import io.hivesync.hive.ledger.Generations;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Operation;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.MergePlan;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MirrorSqlTest {
    private static final TableId ID = new TableId("db1", new TableName("shop", "orders"), new Sequence(1, 0, 0));
    private static final List<Column> COLUMNS = List.of(
            Column.of(1, "id", ColumnType.INT),
            new Column(2, "total", ColumnType.DECIMAL, 10, 2, "", null),
            Column.of(3, "placed", ColumnType.DATETIME));

    private static void check(String name, TableDefinition shape, Row... rows) throws Exception {
        ExpectedSql.check(name, hive -> {
            Dialect dialect = hive.session.dialect();
            MirrorLayout layout = MirrorLayout.of(List.of(shape));
            MirrorTable table = new MirrorTable(
                    new HiveName("shop", "orders"),
                    new Ownership("flow", ID, ID.first(), ZoneOffset.UTC, false),
                    layout,
                    layout,
                    Map.of());
            hive.session
                    .ddl()
                    .createTable(
                            table.name(),
                            layout.definition(dialect, Comments.EXACT, "", Map.of()),
                            layout.hasPartitions());

            RowPacker packer = RowPacker.of(layout, List.of(shape), ZoneOffset.ofHours(8), dialect);
            PackedRows packed = new PackedRows(Integer.MAX_VALUE);
            List<MergePlan.Shaped> changes = IntStream.range(0, rows.length)
                    .mapToObj(i -> new MergePlan.Shaped(
                            "key" + i, shape, new Change(Operation.INSERT, new Sequence(1, 2, i), rows[i])))
                    .toList();
            changes.forEach(change -> packed.add(packer.pack(change)));
            MergeStatement merge = new MergeStatement(
                    table,
                    new Generations(List.of(ID)),
                    packer,
                    new TombstoneTable(hive.session, "hivesync", 1, null),
                    null);
            for (String subquery : packed.subqueries(packer.columns())) {
                hive.session.write(merge.of(subquery));
                if (merge.areFewUpserts(changes)) {
                    hive.session.write(merge.ofUpserts("(rows)", new Sequence(1, 2, 0)));
                }
            }
        });
    }

    @Test
    void aKeyedTableRescuesAZeroDateAndOnHiveTwoASmallFractionBefore1970() throws Exception {
        check(
                "mirror-keyed",
                TableDefinition.of(COLUMNS, List.of(0)),
                Row.of(1, "9.50", "0000-00-00 00:00:00"),
                Row.of(2, null, "1960-01-01 00:00:00.000001"));
    }

    @Test
    void aTableWithoutAKeyCountsItsEqualRows() throws Exception {
        check("mirror-keyless", TableDefinition.of(COLUMNS.subList(0, 1), List.of()), Row.of(1));
    }

    @Test
    void aRowOfAPartitionedTableCanMove() throws Exception {
        Placement placement = new Placement(List.of(new Placement.Partition("day", 3, Placement.Unit.DAY)), 4, 0);
        check(
                "mirror-partitioned",
                new TableDefinition(1, COLUMNS, List.of(0), false, "", placement, 0),
                Row.of(1, "9.50", "2024-12-31 23:59:59"));
    }

    @Test
    void hostileNamesCommentsAndValuesStayText() throws Exception {
        List<Column> columns = List.of(
                Column.of(1, "select", ColumnType.BINARY),
                new Column(2, ExpectedSql.HOSTILE, ColumnType.TEXT, 0, 0, ExpectedSql.HOSTILE, null),
                Column.of(3, "_hs_seq", ColumnType.TIMESTAMP));
        check(
                "mirror-hostile",
                new TableDefinition(1, columns, List.of(0), false, ExpectedSql.HOSTILE),
                Row.of(new byte[] {0, '\''}, ExpectedSql.HOSTILE, "2024-12-31 23:59:59"));
    }
}
