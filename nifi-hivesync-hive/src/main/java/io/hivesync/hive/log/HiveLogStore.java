package io.hivesync.hive.log;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveChecks;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.DirectProgress;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.ledger.StatusEntries;
import io.hivesync.hive.ledger.Zones;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A flow's change logs in Hive. It needs transactions only for those that are ACID tables. */
public final class HiveLogStore implements LogStore {
    private record Direct(DirectAppend rows, DirectProgress progress) {}

    private final HiveSession hive;
    private final LogScope scope;
    private final Zones zones;
    private final int longestLiteral;
    private final ProgressTable progress;
    private final OwnLogs own;
    private final ExistingLogs existing;
    private final SqlAppend sql;
    private final @Nullable Direct direct;
    private final @Nullable HadoopSite site;
    private final Fallback fallback;
    private final Compactions compactions;
    private final boolean hasTransactions;
    private final Map<LogId, LogTable> prepared = new ConcurrentHashMap<>();
    private final Set<LogId> zoned = ConcurrentHashMap.newKeySet();
    private final Set<TableId> listed = ConcurrentHashMap.newKeySet();

    /** Makes the progress table where it is missing. */
    public HiveLogStore(HiveSession hive, SinkSettings settings, LogScope scope, Consumer<String> warnings)
            throws StoreException {
        this.hive = hive;
        this.scope = scope;
        this.zones = settings.zones();
        this.longestLiteral = hive.longestLiteral();
        this.progress = new ProgressTable(hive, settings.housekeeping(), settings.flow());
        this.own = new OwnLogs(hive, settings, warnings);
        this.existing = new ExistingLogs(hive, settings);
        this.sql = new SqlAppend(hive);
        this.fallback = new Fallback(warnings);
        this.compactions = new Compactions(hive, warnings);
        this.hasTransactions = HiveChecks.hasTransactions(hive);
        progress.createIfAbsent();
        this.site = settings.warehouse() == null ? null : settings.warehouse().site();
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        this.direct = warehouse == null || !hasTransactions
                ? null
                : new Direct(
                        new DirectAppend(warehouse, hive::isCancelled),
                        new DirectProgress(warehouse, progress.name(), settings.flow(), hive::isCancelled));
    }

    public Compactions compactions() {
        return compactions;
    }

    @Override
    public List<Progress> loadProgress() throws StoreException {
        List<Progress> loaded = new ArrayList<>();
        Direct files = direct;
        return files != null
                        && fallback.tryDirectly(
                                progress.name(),
                                () -> loaded.addAll(files.progress().load()))
                ? loaded
                : progress.load();
    }

    @Override
    public void record(List<Progress> reached) throws StoreException {
        if (reached.isEmpty()) {
            return;
        }
        ProgressTable.Entry entry = new ProgressTable.Entry(
                reached,
                reached.stream().flatMap(life -> factsOf(life).stream()).toList());
        Direct files = direct;
        if (files == null
                || !fallback.tryDirectly(progress.name(), () -> files.progress().append(entry))) {
            progress.append(entry, longestLiteral);
        }
        if (hasTransactions) {
            compactions.wrote(progress.name());
        }
        reached.forEach(life -> listed.add(life.table()));
    }

    private List<StatusEntry> factsOf(Progress life) {
        LogId id = LogId.of(life.table());
        LogTable log = tableOf(id);
        List<StatusEntry> facts = new ArrayList<>(zones.addTo(
                StatusEntries.state(life, log.name()),
                zoned.contains(id)
                        ? Optional.of(
                                new TableProperties(log.name(), log.table().properties()).zone())
                        : Optional.empty()));
        if (!listed.contains(life.table())) {
            facts.add(StatusEntries.made(
                    life.table(), log.existing() ? StatusEntries.Thing.MARKS : StatusEntries.Thing.TABLE, log.name()));
            own.viewOf(id)
                    .ifPresent(view -> facts.add(StatusEntries.made(life.table(), StatusEntries.Thing.VIEW, view)));
        }
        return facts;
    }

    @Override
    public void condense(Set<TableId> without) throws StoreException {
        progress.condense(without, longestLiteral);
        listed.removeAll(without);
    }

    @Override
    public boolean prepare(LogId id, List<Batch> batches) throws StoreException {
        if (batches.stream().map(Batch::definition).anyMatch(Zones::hasTimestamps)) {
            zoned.add(id);
        }
        if (id.target().existing()) {
            prepared.put(id, existing.follow(id, prepared.remove(id), batches));
            return false;
        }
        Optional<LogTable> found = own.find(id);
        prepared.put(
                id,
                own.follow(
                        id,
                        found.isPresent()
                                ? found.get()
                                : own.create(id, batches.get(0).definition()),
                        batches,
                        scope));
        return found.isEmpty();
    }

    private LogTable tableOf(LogId id) {
        return requireNonNull(prepared.get(id), "the log is not prepared");
    }

    /** The Hive table of a life that has just been written. */
    public Optional<HiveName> nameOf(TableId life) {
        return Optional.ofNullable(prepared.get(LogId.of(scope.idOf(life)))).map(LogTable::name);
    }

    @Override
    public Optional<Duration> period(LogId id) {
        return tableOf(id).period();
    }

    @Override
    public boolean holdsAll(LogId id, List<LogRow> rows) throws StoreException {
        LogTable log = tableOf(id);
        AtomicBoolean all = new AtomicBoolean();
        try {
            return tryDirectly(log, files -> () -> all.set(files.holdsAll(log, rows)))
                    ? all.get()
                    : sql.holdsAll(log, rows);
        } catch (StoreException e) {
            throw afterForgetting(id, log, e);
        }
    }

    @Override
    public void append(LogId id, List<LogRow> rows) throws StoreException {
        LogTable log = tableOf(id);
        try {
            if (!tryDirectly(log, files -> () -> files.append(log, rows))) {
                sql.append(log, rows);
            }
            if (log.isOwnAcid()) {
                log.placesOf(rows).forEach(compactions::wrote);
            }
        } catch (StoreException e) {
            throw afterForgetting(id, log, e);
        }
    }

    private boolean tryDirectly(LogTable log, Function<DirectAppend, Fallback.Step> step) throws StoreException {
        return direct != null && log.isOwnAcid() && fallback.tryDirectly(log.name(), step.apply(direct.rows()));
    }

    // A write may have been refused only because someone had changed the table.
    private StoreException afterForgetting(LogId id, LogTable log, StoreException fault) throws StoreException {
        prepared.remove(id);
        own.forget(id);
        if (!fault.isPermanent()) {
            return fault;
        }
        UserTable now = UserTable.describe(hive, log.name());
        return now.columns().equals(log.table().columns())
                        && now.created().equals(log.table().created())
                ? fault
                : HiveFault.changedByAnotherWriter(log.name());
    }

    /** As {@link ClosedPartition#commit}. */
    public Optional<ClosedPartition> commit(LogId id, OpenPartitions.Partition partition) throws StoreException {
        Optional<UserTable> table =
                id.target().existing() ? existing.find(id) : own.find(id).map(LogTable::table);
        try {
            Optional<ClosedPartition> closed =
                    table.isEmpty() ? Optional.empty() : ClosedPartition.commit(hive, site, table.get(), partition);
            // Its last few deltas are left to Hive's initiator.
            closed.ifPresent(
                    one -> compactions.saw(new DeltaCount(new TablePartition(one.table(), one.name()), 0, false)));
            return closed;
        } catch (StoreException e) {
            own.forget(id);
            throw e;
        }
    }
}
