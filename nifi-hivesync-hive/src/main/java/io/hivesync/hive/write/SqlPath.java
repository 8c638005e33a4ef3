package io.hivesync.hive.write;

import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.MirrorValues;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.layout.RowPacker;
import io.hivesync.hive.layout.Stager;
import io.hivesync.hive.ledger.Generations;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.model.Operation;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL path: every step is HiveQL, and Hive's own engine does the work. */
public record SqlPath(
        HiveSession hive,
        TombstoneTable tombstones,

        @Nullable Stager stager,
        Compactions compactions) implements RowPath {
    @Override
    public void writeAhead(Collection<MergePlan> plans) throws StoreException {
        List<Tombstone> all = plans.stream()
                .flatMap(plan -> plan.tombstones().stream())
                .filter(one -> one.kind() != Tombstone.Kind.REMOVED)
                .toList();
        if (!all.isEmpty()) {
            tombstones.write(all);
            compactions.wrote(tombstones.name());
        }
    }

    @Override
    public boolean merge(MirrorTable target, List<MergePlan> plans) throws StoreException {
        MirrorLayout layout = target.layout();
        List<MergePlan.Shaped> rows = MergePlan.rowsOf(plans);
        PartitionValues partitions = new PartitionValues(target, hive.dialect());
        partitions.requireFew(target.name(), rows);
        target.requireUnchanged(hive);
        List<Tombstone> removals = plans.stream()
                .flatMap(plan -> plan.tombstones().stream())
                .filter(one -> one.kind() == Tombstone.Kind.REMOVED)
                .toList();
        if (!removals.isEmpty()) {
            tombstones.writeRemovals(target, removals);
            compactions.wrote(tombstones.name());
        }
        fence().run(target.name(), layout.hasPartitions(), fenced -> write(target, plans, rows, fenced));
        // A keyed delete does not say where its row was. Hive's own initiator sees to those partitions.
        rows.stream()
                .filter(row -> layout.partitions().isEmpty() || row.change().operation() != Operation.DELETE)
                .map(partitions::of)
                .distinct()
                .forEach(values -> compactions.wrote(new TablePartition(target.name(), partitions.nameOf(values)), 1));
        return new ManualRows(hive, target).exist();
    }

    WriteFence fence() {
        return new WriteFence(hive, tombstones.housekeeping());
    }

    private void write(
            MirrorTable target, List<MergePlan> plans, List<MergePlan.Shaped> rows, UnaryOperator<String> fenced)
            throws StoreException {
        MirrorLayout layout = target.layout();
        RowPacker packer =
                RowPacker.of(layout, plans.get(0).definitions(), target.owner().zone(), hive.dialect());
        if (stager != null) {
            MergeStatement merge =
                    new MergeStatement(target, Generations.of(plans), packer, tombstones, KeyRange.of(layout, rows));
            StagedChanges staged = new StagedChanges(packer, hive.dialect());
            UnaryOperator<String> sql = table -> merge.of(fenced.apply(staged.subquery(table)));
            stager.write(staged.fields, rows.stream().map(staged::row), sql, layout.writeSettings());
            target.requireWritten(hive);
            return;
        }
        PackedRows packed = new PackedRows(tombstones.longestLiteral());
        rows.forEach(row -> packed.add(packer.pack(row)));
        MergeStatement merge = new MergeStatement(target, Generations.of(plans), packer, tombstones, null);
        boolean few = hive.dialect().major() > 3 && merge.areFewUpserts(rows);
        Map<String, String> settings = new HashMap<>(layout.writeSettings());
        if (few) {
            // The planner takes half of the compile time, and has nothing to choose here.
            settings.put("hive.cbo.enable", "false");
        }
        for (RowSource load : packed.loads(packer.columns(), tombstones.housekeeping())) {
            String subquery = fenced.apply(load.subquery());
            String sql = few ? merge.ofUpserts(subquery, MergePlan.oldestOf(plans)) : merge.of(subquery);
            hive.write(load, sql, settings);
            target.requireWritten(hive);
        }
    }

    /** Changes as the rows of a staged file, and the subquery that gives them the columns of {@link RowPacker#columns()}. */
    private static final class StagedChanges {
        private final List<Stager.Field> fields =
                new ArrayList<>(List.of(Stager.Field.text("row_key"), Stager.Field.text("seq")));
        private final StringJoiner selected = new StringJoiner(", ", "row_key, seq, ", ", rescued");
        private final MirrorValues values;

        StagedChanges(RowPacker packer, Dialect dialect) {
            values = packer.values();
            for (MirrorLayout.Slot slot : packer.slots()) {
                // Older readers shift ORC's times by their zone and calendar. Hive's parsing of text is exact, but
                // slow.
                boolean asText = dialect.major() < 4 && slot.type().matches("DATE|TIMESTAMP");
                String name = "c" + slot.id();
                fields.add(asText ? Stager.Field.text(name) : new Stager.Field(name, slot.type()));
                selected.add(
                        (asText ? "CAST(" + name + " AS " + slot.type() + ")" : name) + " " + RowPacker.alias(slot));
            }
            fields.add(Stager.Field.text("rescued"));
        }

        List<@Nullable Object> row(MergePlan.Shaped shaped) {
            FittedRow own = values.of(shaped);
            List<@Nullable Object> row = new ArrayList<>(fields.size());
            row.add(shaped.key());
            row.add(shaped.change().sequence());
            row.addAll(own.values());
            row.add(own.rescuedText());
            return row;
        }

        String subquery(String table) {
            return "(SELECT " + selected + " FROM " + table + ")";
        }
    }
}
