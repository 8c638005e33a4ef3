package io.hivesync.hive.adopt;

import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.ledger.StatusEntries;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.ledger.Zones;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mirror in a table that the user made. Its rows go by MERGE on either write path, and those without a sequence count as oldest. */
public final class ExistingMirror implements SharedTable {
    private static final String SEQUENCE = RowSequences.ANY.orOldest(HiveQl.identifier(TableColumn.SEQUENCE));
    // A copy or a purge may touch every partition, and Hive would allow a hundred.
    private static final String MOST_PARTITIONS = "100000";

    /** The parts of the store that it works with. */
    public record Tools(
            HiveSession hive,
            SinkSettings settings,
            TombstoneTable tombstones,
            int longestLiteral,
            Compactions compactions,
            Books books) {}

    /** Stores a fact. */
    public interface Books {
        void note(StatusEntry fact) throws StoreException;
    }

    private record Adopted(UserTable table, Adoption adoption) {}

    private final Tools tools;
    private final HiveSession hive;
    private final HiveName name;
    private final Adopter adopter;
    private volatile @Nullable Adoption known;

    public ExistingMirror(Tools tools, HiveName name) {
        this.tools = tools;
        this.hive = tools.hive();
        this.name = name;
        this.adopter = new Adopter(hive, tools.settings());
    }

    public static Map<String, String> forAllPartitions(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(HiveSession.IMPATIENT);
        if (settings.containsKey(UserTable.PARTITION_MODE)) {
            all.put("hive.exec.max.dynamic.partitions", MOST_PARTITIONS);
            all.put("hive.exec.max.dynamic.partitions.pernode", MOST_PARTITIONS);
        }
        return all;
    }

    @Override
    public synchronized boolean exists() throws StoreException {
        if (known == null) {
            known = Adoption.of(describe(), tools.settings().flow()).orElse(null);
        }
        return known != null;
    }

    private UserTable describe() throws StoreException {
        if (!hive.ddl().tablesIn(name.database()).contains(name.table())) {
            throw StoreException.permanent(
                    "Hive has no table " + name + ". Create it, or take existing: true out of Table Rules.");
        }
        return UserTable.describe(hive, name);
    }

    private Adopted read() throws StoreException {
        known = null;
        UserTable table = describe();
        Adoption adoption = Adoption.of(table, tools.settings().flow())
                .orElseThrow(() -> StoreException.retryable(name + " has just been replaced or set free."));
        known = adoption;
        return new Adopted(table, adoption);
    }

    @Override
    public synchronized void create(List<MergePlan> plans) throws StoreException {
        if (!exists()) {
            adopter.follow(describe(), null, newest(plans));
        }
    }

    // A newer life brings all rows again, and its purge removes what older ones have left.
    private static MergePlan newest(List<MergePlan> plans) {
        return Collections.max(plans, Comparator.comparing(plan -> plan.table().created()));
    }

    /** Takes plans of one source table. */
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
            throw e.isPermanent()
                            && !read().table().columns().equals(now.table().columns())
                    ? StoreException.retryable("Another writer has just changed " + name + ".")
                    : e;
        }
        return Set.of();
    }

    private void write(Adopted target, MergePlan plan) throws StoreException {
        AdoptedRows rows = new AdoptedRows(target.table(), target.adoption(), hive.dialect());
        PackedRows packed = new PackedRows(tools.longestLiteral());
        for (MergePlan.Shaped row : plan.rows()) {
            packed.add(rows.pack(row));
        }
        tools.tombstones().write(plan.tombstones());
        UpsertStatement merge = rows.statement();
        for (RowSource load : packed.loads(merge.selectList(), tools.settings().housekeeping())) {
            hive.write(
                    load,
                    merge.of(tools.tombstones().withDeletes(plan.table(), load.subquery())),
                    forAllPartitions(merge.settings()));
            if (!target.table().isPartitioned()) {
                tools.compactions().wrote(name);
            }
        }
    }

    @Override
    public synchronized void purge(List<Purge> purges) throws StoreException {
        Adopted now = read();
        Sequence floor = Collections.max(purges.stream().map(Purge::floor).toList());
        Sequence since = now.adoption().columns().since();
        keep(floor.isAfter(since) ? since : floor, floor);
        hive.write(
                "DELETE" + olderThan(name, floor), forAllPartitions(now.table().writeSettings()));
    }

    @Override
    public Optional<ZoneId> zone() {
        return Optional.ofNullable(known)
                .filter(adoption -> Zones.hasTimestamps(adoption.columns().shape()))
                .map(Adoption::zone);
    }

    // Where clocks go back, two instants would be one key.
    @Override
    public boolean canTake(ZoneId zone) {
        return zone.getRules().isFixedOffset()
                || Stream.ofNullable(known)
                        .map(adoption -> adoption.columns().shape())
                        .flatMap(shape -> shape.key().stream().map(shape.columns()::get))
                        .noneMatch(column -> column.type() == ColumnType.TIMESTAMP);
    }

    @Override
    public synchronized void convert() throws StoreException {
        Adoption old = read().adoption();
        Adoption converted =
                new Adoption(old.flow(), old.origin(), tools.settings().zone(), old.columns());
        hive.write("ALTER TABLE " + name.quoted() + " SET " + HiveQl.properties(converted.toProperties()));
        known = converted;
    }

    /** Copies the rows that the flow did not write, since they may be nowhere else. */
    private void keep(Sequence theirs, Sequence floor) throws StoreException {
        HiveName kept = HiveName.ofKeptRows(tools.settings().housekeeping(), name, floor);
        if (!hive.ddl().tablesIn(kept.database()).contains(kept.table())
                && !hive.query("SELECT 1" + olderThan(name, theirs) + " LIMIT 1")
                        .isEmpty()) {
            tools.books().note(StatusEntries.kept(kept));
            hive.write("CREATE TABLE " + kept.quoted() + " STORED AS ORC AS SELECT *" + olderThan(name, theirs));
        }
    }

    public static String olderThan(HiveName name, Sequence sequence) {
        return " FROM " + name.quoted() + " WHERE " + SEQUENCE + " < " + HiveQl.literal(sequence.toString());
    }
}
