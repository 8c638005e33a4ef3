package io.hivesync.hive.adopt;

import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Ledger;
import io.hivesync.store.MergePlan;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a mirror in a table that the user made. Its rows go by MERGE on either write path, and rows without a sequence count as oldest. */
public final class ExistingMirror implements SharedTable {

    /** The parts of the store that it works with. */
    public record Tools(
            HiveSession hive,
            SinkSettings settings,
            TombstoneTable tombstones,

            Compactions compactions,
            Ledger ledger,
            MetastoreCharset charset) {}

    private record Adopted(UserTable table, Adoption adoption) {}

    private final Tools tools;
    private final HiveSession hive;
    private final HiveName name;
    private final SinkSettings settings;
    private final Adopter adopter;
    private final WriteFence fence;
    private volatile @Nullable Adoption known;

    public ExistingMirror(Tools tools, HiveName name) {
        this.tools = tools;
        this.hive = tools.hive();
        this.name = name;
        this.settings = tools.settings();
        this.adopter = new Adopter(hive, settings, tools.charset());
        this.fence = new WriteFence(hive, settings.housekeeping());
    }

    @Override
    public synchronized boolean exists() throws StoreException {
        if (known == null) {
            UserTable table = UserTable.describeExisting(hive, name);
            known = Adoption.of(table, settings.flow()).orElse(null);
        }
        return known != null;
    }

    private Adopted read() throws StoreException {
        known = null;
        UserTable table = UserTable.describeExisting(hive, name);
        Adoption adoption = Adoption.of(table, settings.flow())
                .orElseThrow(() -> StoreException.retryable(name + " has just been replaced or set free."));
        known = adoption;
        return new Adopted(table, adoption);
    }

    @Override
    public synchronized void create(List<MergePlan> plans) throws StoreException {
        if (!exists()) {
            adopter.follow(UserTable.describeExisting(hive, name), null, newest(plans));
        }
    }

    // A newer generation brings all rows again, and its purge removes what older ones have left.
    private static MergePlan newest(List<MergePlan> plans) {
        return Collections.max(plans, Comparator.comparing(plan -> plan.table().created()));
    }

    /** Merges plans that are all of one source table. */
    @Override
    public synchronized Set<TableId> merge(List<MergePlan> plans) throws StoreException {
        MergePlan plan = newest(plans);
        String origin = plan.table().origin();
        if (plan.rows().isEmpty()
                && known != null
                && known.origin().equals(origin)
                && known.columns().covers(plan)) {
            return Set.of();
        }
        Adopted now = read();
        if (!now.adoption().origin().equals(origin)) {
            throw Adoption.taken(name, "mirrors " + now.adoption().origin());
        }
        if (now.adoption().columns().life().isAfter(plan.table().created())) {
            return Set.of();
        }
        if (adopter.follow(now.table(), now.adoption(), plan)) {
            now = read();
        }
        try {
            write(now, plan);
        } catch (StoreException e) {
            // Hive refuses a statement that lacks a column which another writer has just added.
            List<TableColumn> used = now.table().columns();
            boolean changed = e.isPermanent() && !read().table().columns().equals(used);
            throw changed ? HiveFault.changedByAnotherWriter(name) : e;
        }
        return Set.of();
    }

    private void write(Adopted target, MergePlan plan) throws StoreException {
        AdoptedRows rows = new AdoptedRows(target.table(), target.adoption(), hive.dialect());
        PackedRows packed = new PackedRows(tools.tombstones().longestLiteral());
        for (MergePlan.Shaped row : plan.rows()) {
            packed.add(rows.pack(row));
        }
        tools.tombstones().write(plan.tombstones());
        UpsertStatement merge = rows.statement();
        fence.run(name, target.table().isPartitioned(), fenced -> {
            for (RowSource load : packed.loads(merge.selectList(), settings.housekeeping())) {
                String sql = merge.of(tools.tombstones().withDeletes(plan.table(), fenced.apply(load.subquery())));
                hive.write(load, sql, UserTable.forAllPartitions(merge.settings()));
                if (!target.table().isPartitioned()) {
                    tools.compactions().wrote(name);
                }
            }
        });
    }

    @Override
    public synchronized void purge(List<Purge> purges) throws StoreException {
        Adopted now = read();
        Sequence floor = Collections.max(purges.stream().map(Purge::floor).toList());
        Sequence since = now.adoption().columns().since();
        keep(floor.isAfter(since) ? since : floor, floor);
        deleteOlderThan(fence, now.table(), floor);
    }

    @Override
    public Optional<ZoneId> zone() {
        return Optional.ofNullable(known)
                .filter(adoption -> adoption.columns().shape().hasTimestamps())
                .map(Adoption::zone);
    }

    @Override
    public boolean canTake(ZoneId zone) {
        Adoption adoption = known;
        return adoption == null
                || ColumnMatch.ambiguousKeyColumn(adoption.columns().shape(), zone)
                        .isEmpty();
    }

    @Override
    public synchronized void convert() throws StoreException {
        Adoption old = read().adoption();
        Adoption converted = new Adoption(old.flow(), old.origin(), settings.zone(), old.columns());
        hive.ddl().setProperties(name, converted.toProperties());
        known = converted;
    }

    /** Copies the rows that the flow did not write, since they may be nowhere else. */
    private void keep(Sequence theirs, Sequence floor) throws StoreException {
        HiveName kept = HiveName.ofKeptRows(settings.housekeeping(), name, floor);
        String rows = olderThan(name, theirs);
        if (!hive.ddl().exists(kept)
                && !hive.query("SELECT 1" + rows + " LIMIT 1").isEmpty()) {
            tools.ledger().append(List.of(), List.of(StatusEntries.kept(kept)));
            hive.write("CREATE TABLE " + kept.quoted() + " STORED AS ORC AS SELECT *" + rows);
        }
    }

    /** Deletes the rows from before a sequence, and those that have none. */
    public static void deleteOlderThan(WriteFence fence, UserTable table, Sequence floor) throws StoreException {
        fence.drain(table.name(), table.isPartitioned());
        fence.hive()
                .write("DELETE" + olderThan(table.name(), floor), UserTable.forAllPartitions(table.writeSettings()));
    }

    private static String olderThan(HiveName name, Sequence sequence) {
        return " FROM " + name.quoted() + " WHERE " + RowSequences.ANY.orOldest(HiveQl.identifier(TableColumn.SEQUENCE))
                + " < " + HiveQl.literal(sequence.toString());
    }
}
