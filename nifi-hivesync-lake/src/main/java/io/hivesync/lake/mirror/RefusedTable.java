package io.hivesync.lake.mirror;

import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.MergePlan;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stands for a table that the user made, which HiveSync cannot write in a lake. */
record RefusedTable(LakeFlow flow, Target target) implements SharedTable {
    private StoreException refusal() {
        return flow.refusalOfExisting(target);
    }

    @Override
    public boolean exists() throws StoreException {
        throw refusal();
    }

    @Override
    public void create(List<MergePlan> plans) throws StoreException {
        throw refusal();
    }

    @Override
    public Set<TableId> merge(List<MergePlan> plans) throws StoreException {
        throw refusal();
    }

    @Override
    public void purge(List<Purge> purges) throws StoreException {
        throw refusal();
    }

    @Override
    public Optional<ZoneId> zone() {
        return Optional.empty();
    }

    @Override
    public void convert() throws StoreException {
        throw refusal();
    }
}
