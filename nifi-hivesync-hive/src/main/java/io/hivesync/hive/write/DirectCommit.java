package io.hivesync.hive.write;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.PartitionedTable;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.ledger.StoredTombstones;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import io.hivesync.util.Shares;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.jspecify.annotations.Nullable;

/** One metastore transaction of the direct path, with the rows and the tombstones of any number of tables. */
final class DirectCommit implements Closeable {
    /** The edits of one table, before anything is written. */
    record Edited(HiveName table, DirectRows rows, List<Tombstone> tombstones, boolean hasManualRows) {}

    private final Warehouse warehouse;
    private final SqlPath sql;
    private final AcidTransaction transaction;
    private final List<Tombstone> unwritten = new ArrayList<>();
    private @Nullable StoredTombstones tombstones;

    /** Returns once it holds the locks. */
    DirectCommit(
            Warehouse warehouse, SqlPath sql, List<MirrorTable> targets, List<MergePlan> plans, BooleanSupplier givesUp)
            throws IOException {
        this.warehouse = warehouse;
        this.sql = sql;
        Map<HiveName, TableAccess> locks = new HashMap<>();
        targets.forEach(target -> locks.put(target.name(), TableAccess.CHANGE));
        boolean adds = plans.stream().anyMatch(plan -> !plan.tombstones().isEmpty() || !plan.hasOnlyRows());
        locks.put(sql.tombstones().name(), adds ? TableAccess.NOTE : TableAccess.READ);
        this.transaction = AcidTransaction.begin(warehouse.metastore(), locks, givesUp);
    }

    private StoredTombstones tombstones() throws IOException {
        if (tombstones == null) {
            tombstones = new StoredTombstones(
                    transaction, warehouse.table(sql.tombstones().name()));
        }
        return tombstones;
    }

    List<Tombstone> tombstonesOf(List<MergePlan> plans) throws IOException {
        return tombstones().find(plans, MergePlan.oldestOf(plans), sql.compactions()::saw);
    }

    /** Takes over a table from any MERGE that is under way, and checks that it is as the plans expect. */
    AcidTable open(MirrorTable target) throws IOException, StoreException {
        sql.fence().revoke(target.name(), target.layout().hasPartitions());
        AcidTable table = warehouse.table(target.name());
        target.requireUnchanged(table.properties());
        requireLayout(table, target.layout());
        return table;
    }

    /** Works out what the plans' rows change, and writes nothing. */
    Edited edit(MirrorTable target, AcidTable table, List<MergePlan> plans, List<Tombstone> stored)
            throws IOException, StoreException {
        Dialect dialect = sql.hive().dialect();
        List<MergePlan.Shaped> rows = MergePlan.rowsOf(plans);
        new PartitionValues(target, dialect).requireFew(target.name(), rows);
        PresentRows present = new PresentRows(target);
        PartitionedTable files = filesOf(target, table, present);
        RowEdits<FoundRow> edits = RowEdits.of(
                plans, present.find(files, rows, MergePlan.oldestOf(plans), sql.compactions()::saw), stored);
        return new Edited(
                target.name(),
                new DirectRows(target, table, dialect, files, edits),
                edits.tombstones(),
                present.hasManualRows(files));
    }

    private PartitionedTable filesOf(MirrorTable target, AcidTable table, PresentRows present) throws IOException {
        return new PartitionedTable(
                transaction, table, target.id().key() + " " + target.version(), present.watchedColumns());
    }

    /** Announces writes to tables without partitions in one request, which is faster than one for each. */
    void enlist(List<HiveName> tables) throws IOException {
        transaction.enlist(tables);
    }

    void write(Edited edited) throws IOException {
        edited.rows().write();
        transaction.endStatements(edited.table(), Shares.MOST);
        unwritten.addAll(edited.tombstones());
    }

    /**
     * Writes all of one table's plans: a TRUNCATE, the rows, and then each piece, which sees what came before it.
     *
     * @return whether the table has {@link ManualRows}
     */
    boolean writeAll(MirrorTable target, AcidTable table, List<MergePlan> plans) throws IOException, StoreException {
        MergePlan first = plans.get(0);
        Sequence truncated = first.truncated();
        if (truncated != null) {
            PresentRows present = new PresentRows(target);
            present.deleteBefore(truncated, filesOf(target, table, present));
        }
        boolean hasManualRows = writeRows(target, table, plans);
        for (MergePlan.Piece piece : first.pieces()) {
            if (sql.hive().isCancelled()) {
                throw StoreException.retryable("The processor was stopped.");
            }
            writeTombstones();
            hasManualRows |= writeRows(target, table, List.of(piece.read()));
        }
        return hasManualRows;
    }

    private boolean writeRows(MirrorTable target, AcidTable table, List<MergePlan> plans)
            throws IOException, StoreException {
        Edited edited = edit(target, table, plans, tombstonesOf(plans));
        write(edited);
        return edited.hasManualRows();
    }

    private void writeTombstones() throws IOException {
        if (!unwritten.isEmpty()) {
            tombstones().add(unwritten);
            transaction.endStatements(sql.tombstones().name(), 1);
            unwritten.clear();
        }
    }

    void commit() throws IOException {
        writeTombstones();
        transaction.commit();
    }

    private static void requireLayout(AcidTable table, MirrorLayout layout) throws UnfitTable {
        List<String> expected = layout.slots().stream()
                .map(slot -> slot.name() + " " + slot.type().toLowerCase(Locale.ROOT))
                .toList();
        StorageDescriptor storage = table.description().getSd();
        if (!expected.equals(storage.getCols().stream()
                .map(column -> column.getName() + " " + column.getType())
                .toList())) {
            throw new UnfitTable("has other columns than HiveSync gave it");
        }
        if (Math.max(storage.getNumBuckets(), 1) != Math.max(layout.buckets(), 1)
                || table.description().getPartitionKeysSize()
                        != layout.partitions().size()) {
            throw new UnfitTable("has buckets or partitions that HiveSync did not give it");
        }
    }

    @Override
    public void close() {
        transaction.close();
    }
}
