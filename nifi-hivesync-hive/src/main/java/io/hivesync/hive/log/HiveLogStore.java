package io.hivesync.hive.log;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.jdbc.WriteTurns;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Batch;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.Location;
import io.hivesync.store.LogId;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A flow's change logs in Hive. It needs transactions only for those that are ACID tables. */
public final class HiveLogStore implements LogStore {

    private final HiveSession hive;
    private final OwnLogs own;
    private final ExistingLogs existing;
    private final SqlAppend sql;
    private final @Nullable DirectAppend direct;
    private final PartitionCommit partitions;
    private final Fallback fallback;
    private final Compactions compactions;
    private final Map<LogId, LogTable> prepared = new ConcurrentHashMap<>();
    private final Set<LogId> zoned = ConcurrentHashMap.newKeySet();

    public HiveLogStore(
            HiveSession hive, SinkSettings settings, Compactions compactions, Consumer<String> warnings, Clock clock)
            throws StoreException {
        this.hive = hive;
        this.own = new OwnLogs(hive, settings, warnings);
        this.existing = new ExistingLogs(hive, settings);
        WriteFence fence = new WriteFence(hive, settings.housekeeping());
        this.sql = new SqlAppend(hive, fence, new WriteTurns(hive, settings.housekeeping()));
        this.fallback = new Fallback(warnings, clock);
        this.compactions = compactions;
        this.partitions = new PartitionCommit(hive, settings.warehouse());
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        this.direct = warehouse == null ? null : new DirectAppend(warehouse, fence, hive::isCancelled);
    }

    @Override
    public boolean prepare(LogId id, List<Batch> batches, LogScope scope) throws StoreException {
        if (batches.stream().map(Batch::definition).anyMatch(TableDefinition::hasTimestamps)) {
            zoned.add(id);
        }
        if (id.target().existing()) {
            prepared.put(id, existing.follow(id, prepared.remove(id), batches, scope));
            return false;
        }
        Optional<LogTable> found = own.find(id);
        LogTable log =
                found.isPresent() ? found.get() : own.create(id, batches.get(0).definition(), scope);
        prepared.put(id, own.follow(id, log, batches, scope));
        return found.isEmpty();
    }

    private LogTable tableOf(LogId id) {
        return requireNonNull(prepared.get(id), "the log is not prepared");
    }

    @Override
    public Optional<Location> locate(LogId id) {
        LogTable log = prepared.get(id);
        if (log == null) {
            return Optional.empty();
        }
        Optional<ZoneId> zone = zoned.contains(id) ? Optional.of(log.owner().zone()) : Optional.empty();
        return Optional.of(new Location(log.name(), false, zone, own.viewOf(id), own.hoursOf(log)));
    }

    @Override
    public Optional<LogPeriod> period(LogId id) {
        return tableOf(id).period();
    }

    @Override
    public boolean holdsAll(LogId id, List<LogRow> rows) throws StoreException {
        LogTable log = tableOf(id);

        try {
            Optional<Boolean> all = tryDirectly(log, files -> () -> files.holdsAll(log, rows));
            return all.isPresent() ? all.get() : sql.holdsAll(log, rows);
        } catch (StoreException e) {
            throw afterForgetting(id, log, e);
        }
    }

    @Override
    public void append(LogId id, List<LogRow> arrived) throws StoreException {
        List<LogRow> rows = own.storable(id, arrived);
        LogTable log = tableOf(id);
        try {
            if (tryDirectly(log, files -> () -> files.append(log, rows)).isEmpty()) {
                sql.append(log, rows);
            }
            if (log.isOwnAcid()) {
                log.placesOf(rows).forEach(place -> compactions.wrote(place, 1));
            }
        } catch (StoreException e) {
            throw afterForgetting(id, log, e);
        }
    }

    private <T> Optional<T> tryDirectly(LogTable log, Function<DirectAppend, Fallback.Direct<T>> step)
            throws StoreException {
        return direct != null && log.isOwnAcid()
                ? fallback.tryDirectly(log.name(), step.apply(direct))
                : Optional.empty();
    }

    // A write may have been refused only because someone had changed the table.
    private StoreException afterForgetting(LogId id, LogTable log, StoreException failure) throws StoreException {
        prepared.remove(id);
        own.forget(id);
        if (!failure.isPermanent()) {
            return failure;
        }
        UserTable now = UserTable.describe(hive, log.name());
        return now.columns().equals(log.table().columns())
                        && now.created().equals(log.table().created())
                ? failure
                : HiveFault.changedByAnotherWriter(log.name());
    }

    @Override
    public Optional<ClosedPartition> commit(LogId id, OpenPartitions.Partition partition) throws StoreException {
        Optional<LogTable> log = id.target().existing() ? Optional.empty() : own.find(id);
        Optional<UserTable> table = id.target().existing() ? existing.find(id) : log.map(LogTable::table);
        try {
            Optional<ClosedPartition> closed =
                    table.isEmpty() ? Optional.empty() : partitions.commit(table.get(), partition);
            if (closed.isPresent() && log.isPresent()) {
                own.showCommitted(log.get(), closed.get());
            }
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
