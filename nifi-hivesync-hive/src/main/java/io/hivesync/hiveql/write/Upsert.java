package io.hivesync.hiveql.write;

import io.hivesync.hive.adopt.UpsertStatement;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Coverage;
import io.hivesync.model.Operation;
import io.hivesync.model.Phase;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Folds upserts and deletes by the mirror's rules, and applies them with its MERGE. Every step can be repeated. */
record Upsert(List<RowWrite> writes, List<TableColumn> columns) {
    // Statements do not say what they cover, so there is no watermark and nothing is ever settled.
    private static final Coverage UNSETTLED = new Coverage(0, 1, Sequence.NONE, Sequence.NONE, Phase.STREAMING, 0);

    /** @param columns empty where all writes are deletes */
    Upsert {
        columns = columns.isEmpty() ? writes.get(0).key : columns;
    }

    /** Keeps the newest change of each key. Changes without a sequence are numbered in the order in which they came. */
    MergePlan fold() {
        RowWrite first = writes.get(0);
        List<Change> changes = new ArrayList<>();
        for (RowWrite write : writes) {
            write.deletedKeys.forEach(key -> changes.add(change(Operation.DELETE, write, changes.size(), key)));
            write.rows.forEach(row -> changes.add(change(Operation.UPDATE, write, changes.size(), row)));
        }
        TableDefinition definition = TableDefinition.of(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> Column.of(i, columns.get(i).name(), ColumnType.TEXT))
                        .toList(),
                IntStream.range(0, first.key.size()).boxed().toList());
        TableId id = first.table.id();
        Batch batch = new Batch(id, id.first(), definition, UNSETTLED, changes);
        return MergePlan.of(Progress.none(id), List.of(batch));
    }

    private static Change change(Operation operation, RowWrite write, int place, List<Value> values) {
        Sequence arrival = Sequence.NONE.plus(place + 1L);
        ChangeOrder order = write.sequence == null ? new ChangeOrder(arrival, arrival) : write.sequence;
        return new Change(
                operation,
                operation == Operation.DELETE ? order.deleted() : order.written(),
                Row.of(values.stream().map(Value::cell).toArray()));
    }

    void write(HiveSession hive, TableCache tables) throws StoreException {
        RowWrite first = writes.get(0);
        MergePlan plan = fold();
        PackedRows packed = new PackedRows(tables.longestLiteral(hive));
        plan.rows()
                .forEach(row -> packed.add(FittedRow.pack(
                        columns, row.change().row().values(), UpsertStatement.leadingFields(row.key(), row.change()))));
        UserTable table = tables.current(hive, first.table);
        if (first.sequence == null) {
            UpsertStatement merge = new UpsertStatement(table, first.key, columns, false).withDefaults();
            String selected = merge.selectList() + ", IF(" + PackedRows.field(2) + " = 'delete', " + PackedRows.field(1)
                    + ", '') deleted";
            tables.fence(hive).run(table.name(), table.isPartitioned(), fenced -> {
                for (String rows : packed.subqueries(selected)) {
                    hive.write(merge.of(fenced.apply(rows)), merge.settings());
                }
            });
            return;
        }
        UpsertStatement merge =
                new UpsertStatement(tables.withSequence(hive, table), first.key, columns, true).withDefaults();
        TombstoneTable tombstones = tables.tombstones(hive);
        tombstones.write(plan.tombstones());
        tables.fence(hive).run(table.name(), table.isPartitioned(), fenced -> {
            for (String rows : packed.subqueries(merge.selectList())) {
                hive.write(merge.of(tombstones.withDeletes(plan.table(), fenced.apply(rows))), merge.settings());
            }
        });
    }
}
