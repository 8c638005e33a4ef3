package io.hivesync.lake.mirror;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Optional;

/** Looks for a generation's table under every name that it may have. */
public final class MirrorSearch {
    private MirrorSearch() {}

    public static Optional<Mirror> find(LakeFlow flow, TableId generation, List<Naming> names) throws StoreException {
        for (HiveName name : HiveName.candidates(generation, names, flow.housekeeping())) {
            Optional<Mirror> mirror =
                    ours(flow, name).filter(found -> found.id().equals(generation));
            if (mirror.isPresent()) {
                Ownership.require(name, mirror.map(Mirror::owner), flow.name());
                return mirror;
            }
        }
        return Optional.empty();
    }

    /** Returns the mirror that has the name, of whichever flow. Any other table counts as none. */
    public static Optional<Mirror> ours(LakeFlow flow, HiveName name) throws StoreException {
        Optional<LakeTable> table = flow.format().findIfOfFormat(name);
        return table.isEmpty() ? Optional.empty() : Mirror.of(table.get());
    }
}
