package io.hivesync.hive.write;

import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.PartitionedTable;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.hive.ledger.StoredTombstones;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** The direct path, which compiles no query. Each metastore transaction holds a merge's rows and their tombstones. A table that it cannot write safely goes by the SQL path for a while. */
public final class DirectPath implements RowPath {
    private static final Duration SLOW_READ = Duration.ofSeconds(1);

    private final Warehouse warehouse;
    private final SqlPath sql;
    private final Fallback fallback;
    private final HiveName tombstoneTable;
    private final Dialect dialect;
    private final Consumer<DeltaCount> deltaCounts;

    private final Clock clock;
    private final Set<HiveName> slow = ConcurrentHashMap.newKeySet();

    /** The edits of one table, before anything is written. */
    private record Edited(AcidTable table, DirectRows rows, List<Tombstone> tombstones, boolean hasManualRows) {}

    public DirectPath(Warehouse warehouse, SqlPath sql, Consumer<String> warnings, Clock clock) throws StoreException {
        this.warehouse = warehouse;
        this.sql = sql;
        this.fallback = new Fallback(warnings, clock);
        this.tombstoneTable = sql.tombstones().name();
        this.dialect = sql.hive().dialect();
        this.deltaCounts = sql.compactions()::saw;
        this.clock = clock;
    }

    @Override
    public boolean merge(MirrorTable target, List<MergePlan> plans) throws StoreException {
        Optional<Boolean> hasManualRows = fallback.tryDirectly(target.name(), () -> run(target, plans));
        if (hasManualRows.isPresent()) {
            return hasManualRows.get();
        }
        sql.writeAhead(plans);
        return sql.merge(target, plans);
    }

    @Override
    public Set<TableId> mergeTogether(List<Merge> all) {
        List<Merge> fit = all.stream().filter(one -> mayShare(one.target())).toList();
        try {
            return fit.size() < 2 ? Set.of() : runTogether(fit);
        } catch (IOException e) {
            // One table's lock or failure must not fail the others, so each is now merged alone.
            return Set.of();
        }
    }

    private boolean run(MirrorTable target, List<MergePlan> plans) throws IOException, StoreException {
        new PartitionValues(target, dialect).requireFew(target.name(), MergePlan.rowsOf(plans));
        try (AcidTransaction transaction =
                AcidTransaction.begin(warehouse.metastore(), locks(List.of(target), plans), sql.hive()::isCancelled)) {
            sql.fence().revoke(target.name(), target.layout().hasPartitions());
            StoredTombstones tombstones = new StoredTombstones(transaction, warehouse.table(tombstoneTable));
            Sequence oldest = MergePlan.oldestOf(plans);
            Edited edited = edit(transaction, target, plans, oldest, tombstones.find(plans, oldest, deltaCounts));
            commit(transaction, tombstones, List.of(edited));
            return edited.hasManualRows();
        }
    }

    /** Returns whether the table may share a transaction. One that is slow to read would hold up the others. */
    private boolean mayShare(MirrorTable target) {
        return !fallback.isOnSql(target.name())
                && target.layout().partitions().isEmpty()
                && !slow.contains(target.name());
    }

    /** Merges several tables in one transaction, which waits for no lock. It passes over a table that cannot be read. */
    private Set<TableId> runTogether(List<Merge> merges) throws IOException {
        List<MergePlan> plans = merges.stream().map(Merge::plan).toList();
        Map<HiveName, TableAccess> locks =
                locks(merges.stream().map(Merge::target).toList(), plans);
        try (AcidTransaction transaction = AcidTransaction.begin(warehouse.metastore(), locks, () -> true)) {
            StoredTombstones tombstones = new StoredTombstones(transaction, warehouse.table(tombstoneTable));
            Map<String, List<Tombstone>> stored =
                    tombstones.find(plans, MergePlan.oldestOf(plans), deltaCounts).stream()
                            .collect(Collectors.groupingBy(Tombstone::table));
            Map<TableId, Edited> edited = new LinkedHashMap<>();
            for (Merge merge : merges) {
                MergePlan plan = merge.plan();
                List<Tombstone> own = stored.getOrDefault(plan.table().key(), List.of());
                try {
                    edited.put(
                            plan.table(),
                            edit(transaction, merge.target(), List.of(plan), plan.oldestThatMatters(), own));
                } catch (MetastoreException e) {
                    throw e;
                } catch (IOException | StoreException e) {
                    // Its own merge finds the same failure, and deals with it.
                }
                if (slow.contains(merge.target().name())) {
                    break;
                }
            }
            // Rows that were inserted by hand are removed only after a merge of the table alone.
            edited.values().removeIf(Edited::hasManualRows);
            transaction.enlist(edited.values().stream()
                    .filter(one -> !one.rows().isEmpty())
                    .map(one -> one.table().name())
                    .toList());
            commit(transaction, tombstones, edited.values());
            return edited.keySet();
        }
    }

    private Map<HiveName, TableAccess> locks(List<MirrorTable> targets, List<MergePlan> plans) {
        Map<HiveName, TableAccess> locks = new HashMap<>();
        targets.forEach(target -> locks.put(target.name(), TableAccess.CHANGE));
        boolean adds = plans.stream().anyMatch(plan -> !plan.tombstones().isEmpty());
        locks.put(tombstoneTable, adds ? TableAccess.NOTE : TableAccess.READ);
        return locks;
    }

    private Edited edit(
            AcidTransaction transaction,
            MirrorTable target,
            List<MergePlan> plans,
            Sequence oldest,
            List<Tombstone> stored)
            throws IOException, StoreException {
        Alarm tooSlow = new Alarm(clock).set(SLOW_READ);
        AcidTable table = warehouse.table(target.name());
        target.requireUnchanged(table.properties());
        requireLayout(table, target.layout());
        PresentRows present = new PresentRows(target);
        String generation = target.id().key() + " " + target.version();
        PartitionedTable files = new PartitionedTable(transaction, table, generation, present.watchedColumns());
        RowEdits<FoundRow> edits =
                RowEdits.of(plans, present.find(files, MergePlan.rowsOf(plans), oldest, deltaCounts), stored);

        DirectRows rows = new DirectRows(target, table, dialect, files, edits);
        Edited edited = new Edited(table, rows, edits.tombstones(), present.hasManualRows(files));
        // Each read decides anew, so a table that was slow once, as on a cold cache, can share transactions again.
        if (tooSlow.isDue()) {
            slow.add(target.name());
        } else {
            slow.remove(target.name());
        }
        return edited;
    }

    private void commit(AcidTransaction transaction, StoredTombstones tombstones, Collection<Edited> merges)
            throws IOException {
        for (Edited one : merges) {
            one.rows().write();
        }
        tombstones.add(merges.stream().flatMap(one -> one.tombstones().stream()).toList());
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
}
