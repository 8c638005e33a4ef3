package io.hivesync.hive.write;

import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The direct path, which compiles no query. A table that it cannot write safely goes by the SQL path for a while. */
public record DirectPath(DirectMerge merges, RowPath sql, Fallback fallback) implements RowPath {
    @Override
    public boolean merge(MirrorTable target, List<MergePlan> plans) throws StoreException {
        Optional<Boolean> hasManualRows = fallback.tryDirectly(target.name(), () -> merges.run(target, plans));
        if (hasManualRows.isPresent()) {
            return hasManualRows.get();
        }
        sql.writeAhead(plans);
        return sql.merge(target, plans);
    }

    @Override
    public Set<TableId> mergeTogether(List<Merge> all) {
        List<Merge> fit = all.stream()
                .filter(one -> !fallback.isOnSql(one.target().name()) && merges.mayShare(one.target()))
                .toList();
        try {
            return fit.size() < 2 ? Set.of() : merges.runTogether(fit);
        } catch (IOException e) {
            // One table's lock or failure must not fail the others, so each is now merged alone.
            return Set.of();
        }
    }
}
