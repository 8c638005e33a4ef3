package io.hivesync.hive.write;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.DirectProgress;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The direct path: no query is compiled. What it cannot write safely, it hands to the SQL path for a while. */
public final class DirectPath implements RowPath {
    private final RowPath sql;
    private final DirectMerge merges;
    private final DirectProgress progress;
    private final HiveName progressTable;
    private final Fallback fallback;

    public DirectPath(
            Warehouse warehouse,
            HiveSession hive,
            SinkSettings settings,
            RowPath sql,
            Consumer<DeltaCount> piles,
            Consumer<String> warnings)
            throws StoreException {
        this.sql = sql;
        this.fallback = new Fallback(warnings);
        this.progressTable = new HiveName(settings.housekeeping(), ProgressTable.NAME);
        this.progress = new DirectProgress(warehouse, progressTable, settings.flow(), hive::isCancelled);
        this.merges = new DirectMerge(
                warehouse,
                new HiveName(settings.housekeeping(), TombstoneTable.NAME),
                hive.dialect(),
                piles,
                hive::isCancelled);
    }

    @Override
    public List<Progress> loadProgress() throws StoreException {
        List<Progress> loaded = new ArrayList<>();
        return fallback.tryDirectly(progressTable, () -> loaded.addAll(progress.load())) ? loaded : sql.loadProgress();
    }

    @Override
    public void record(ProgressTable.Entry entry) throws StoreException {
        if (!fallback.tryDirectly(progressTable, () -> progress.append(entry))) {
            sql.record(entry);
        }
    }

    @Override
    public void announce(Collection<MergePlan> plans) {
        // Tombstones commit with their rows.
    }

    @Override
    public boolean merge(MirrorTable target, List<MergePlan> plans) throws StoreException {
        AtomicBoolean hasHandRows = new AtomicBoolean();
        if (fallback.tryDirectly(target.name(), () -> hasHandRows.set(merges.run(target, plans)))) {
            return hasHandRows.get();
        }
        sql.announce(plans);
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
            // One table's lock or fault must not fail the others.
            return Set.of();
        }
    }
}
