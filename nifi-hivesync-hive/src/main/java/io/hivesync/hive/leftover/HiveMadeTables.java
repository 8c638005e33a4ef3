package io.hivesync.hive.leftover;

import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.leftover.Demand;
import io.hivesync.leftover.Finding;
import io.hivesync.leftover.MadeTables;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.Ledger;
import io.hivesync.store.StoreException;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A flow's Hive tables, for its clean-up. */
public record HiveMadeTables(
        HiveSession hive,
        SinkSettings settings,
        Supplier<Ledger> ledgers,
        Supplier<HeldBatches> held,
        Compactions compactions)
        implements MadeTables {
    @Override
    public String flow() {
        return settings.flow();
    }

    @Override
    public String housekeeping() {
        return settings.housekeeping();
    }

    @Override
    public Ledger ledger() {
        return ledgers.get();
    }

    @Override
    public Set<String> inHousekeeping() throws StoreException {
        return hive.ddl().tablesIn(housekeeping());
    }

    @Override
    public Optional<Owner> ownerOf(HiveName table) throws StoreException {
        try {
            return MirrorTable.read(hive, table)
                    .map(MirrorTable::owner)
                    .map(owner -> new Owner(owner.flow(), owner.table(), owner.naming()));
        } catch (StoreException e) {
            if (HiveFault.of(e).kind() != HiveFault.Kind.MISSING && !e.isPermanent()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> property(HiveName table, String key) throws StoreException {
        return Optional.ofNullable(hive.properties(table).get(key));
    }

    @Override
    public void setProperty(HiveName table, String key, String value) throws StoreException {
        hive.ddl().setProperties(table, Map.of(key, value));
    }

    @Override
    public void drop(HiveName table) throws StoreException {
        hive.ddl().drop(table);
    }

    @Override
    public void unlist(Collection<String> subjects) throws StoreException {
        new ProgressTable(hive, housekeeping(), flow()).unlist(subjects);
    }

    @Override
    public Optional<Finding> find(Demand demand) throws StoreException {
        return HiveFinding.in(hive, compactions, settings, demand);
    }

    @Override
    public boolean purgeHeld(Map<TableId, Long> upTo) throws StoreException {
        HiveName name = HeldBatches.nameIn(housekeeping());
        if (!hive.ddl().exists(name)) {
            return false;
        }
        held.get().discard(upTo);
        compactions.demand(new TablePartition(name, ""));
        return true;
    }

    @Override
    public Set<HiveName> purging(Instant now) throws StoreException {
        compactions.attend(now);
        return compactions.owed();
    }

    @Override
    public boolean isOutage(StoreException failure) {
        return HiveFault.of(failure).kind() == HiveFault.Kind.LOST || hive.isCancelled();
    }

    @Override
    public boolean passes(StoreException failure) {
        HiveFault.Kind kind = HiveFault.of(failure).kind();
        return kind == HiveFault.Kind.LOCKED || kind == HiveFault.Kind.MISSING;
    }
}
