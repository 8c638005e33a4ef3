package io.hivesync.order;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.Coverage;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Keeps the cascades that one table passes on to the next, since a parent's rows are gone once it is committed. They are held
 * batches of a generation that has no table. A batch's number is its last transaction, which, unlike capture's numbers, stays the
 * same when capture reads the binlog again.
 */
record HeldCascades(HeldBatches held) {
    /** Returns the generation under which a table's cascades are held. They are needless once it has settled their transactions. */
    static TableId idOf(TableId child) {
        return new TableId(child.source() + " cascades", child.first(), child.created());
    }

    void add(ListMultimap<TableId, Cascade> byChild) throws StoreException {
        List<Batch> batches = new ArrayList<>();
        for (TableId child : byChild.keySet()) {
            List<Cascade> cascades = byChild.get(child);
            long last = Collections.max(Lists.transform(cascades, Cascade::transaction));
            Coverage coverage = new Coverage(0, last, Sequence.NONE, Sequence.NONE, Phase.STREAMING, 0);
            batches.add(new Batch(idOf(child), child.first(), TableDefinition.NONE, coverage, List.of())
                    .with(List.copyOf(cascades)));
        }
        if (!batches.isEmpty()) {
            held.add(batches);
        }
    }

    /**
     * Returns at least those from this transaction on. A round that is repeated after its commit finds fewer rows and adds a
     * shorter list, so all that are returned count together.
     */
    List<Cascade> since(TableId child, long transaction) throws StoreException {
        return held.list(Map.of(idOf(child), transaction - 1)).stream()
                .flatMap(entry -> entry.header().cascades().stream())
                .toList();
    }
}
