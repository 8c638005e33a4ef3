package io.hivesync.hive.write;

import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** How rows and progress reach Hive. The steps are those of {@link MirrorStore}. */
public interface RowPath {
    /** A plan in its table's own columns. */
    record Merge(MirrorTable target, MergePlan plan) {}

    List<Progress> loadProgress() throws StoreException;

    void record(ProgressTable.Entry entry) throws StoreException;

    void announce(Collection<MergePlan> plans) throws StoreException;

    /**
     * Takes plans in the table's own columns, of which no two have a row with one identity.
     *
     * @return whether the table has {@link HandRows}
     */
    boolean merge(MirrorTable target, List<MergePlan> plans) throws StoreException;

    default Set<TableId> mergeTogether(List<Merge> merges) {
        return Set.of();
    }
}
