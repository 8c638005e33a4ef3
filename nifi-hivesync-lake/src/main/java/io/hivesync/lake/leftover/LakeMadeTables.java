package io.hivesync.lake.leftover;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.Housekeeping;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.mirror.MirrorSearch;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.LakeTable;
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
import java.util.UUID;
import org.apache.iceberg.exceptions.CommitFailedException;

/** A flow's tables in a lake, for its clean-up. */
public record LakeMadeTables(LakeFlow lake, Housekeeping books, HeldBatches held, Purges purges) implements MadeTables {
    @Override
    public String flow() {
        return lake.name();
    }

    @Override
    public String housekeeping() {
        return lake.housekeeping();
    }

    @Override
    public Ledger ledger() {
        return books.ledger();
    }

    @Override
    public Set<String> inHousekeeping() throws StoreException {
        return lake.format().tablesIn(housekeeping());
    }

    @Override
    public Optional<Owner> ownerOf(HiveName table) throws StoreException {
        try {
            return MirrorSearch.ours(lake, table)
                    .map(Mirror::owner)
                    .filter(owner -> owner.table().target().ownsTable())
                    .map(owner -> new Owner(owner.flow(), owner.table(), owner.naming()));
        } catch (StoreException e) {
            if (!e.isPermanent()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> property(HiveName table, String key) throws StoreException {
        return lake.format().find(table).map(found -> found.seen().properties().get(key));
    }

    @Override
    public void setProperty(HiveName table, String key, String value) throws StoreException {
        Optional<LakeTable> found = lake.format().find(table);
        if (found.isPresent()) {
            found.get().change(draft -> {
                draft.setProperties(Map.of(key, value), Set.of());
                return true;
            });
        }
    }

    @Override
    public void drop(HiveName table) throws StoreException {
        Optional<LakeTable> found = lake.format().find(table);
        if (found.isPresent()) {
            found.get().drop();
        }
    }

    @Override
    public void unlist(Collection<String> subjects) {
        // There is no list of objects.
    }

    @Override
    public Optional<Finding> find(Demand demand) throws StoreException {
        Optional<LakeTable> table = lake.format().findIfOfFormat(demand.table().name());
        if (table.isEmpty()
                || !new TableProperties(table.get().name(), table.get().seen().properties())
                        .get(TableProperties.FLOW)
                        .equals(flow())) {
            return Optional.empty();
        }
        return Optional.of(new LakeFinding(table.get(), demand, purges));
    }

    @Override
    public boolean purgeHeld(Map<TableId, Long> upTo) throws StoreException {
        Optional<LakeTable> table = lake.format().find(HeldBatches.nameIn(housekeeping()));
        if (table.isPresent()) {
            held.discard(upTo);
            purges.begin(table.get(), UUID.randomUUID().toString());
        }
        return table.isPresent();
    }

    @Override
    public Set<HiveName> purging(Instant now) throws StoreException {
        return purges.attend(now);
    }

    @Override
    public boolean isOutage(StoreException failure) {
        return lake.scans().isCancelled();
    }

    @Override
    public boolean passes(StoreException failure) {
        return LakeCalls.hasGone(failure) || failure.getCause() instanceof CommitFailedException;
    }
}
