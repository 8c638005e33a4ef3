package io.hivesync.lake.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.write.MirrorCommit;
import io.hivesync.lake.write.Tombstones;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.KeptTable;
import io.hivesync.store.Ledger;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A flow's mirrors in a lake. Each commit holds one table's rows together with its tombstones. */
public final class LakeMirrors implements MirrorStore {
    private final LakeFlow flow;
    private final HeldBatches held;

    private final Archive archive;
    private final MirrorDirectory directory;
    private final Map<HiveName, ShardTable> shards = new ConcurrentHashMap<>();

    public LakeMirrors(LakeFlow flow, Ledger ledger, HeldBatches held) {
        this.flow = flow;

        this.held = held;

        this.directory = new MirrorDirectory(flow);
        this.archive = new Archive(flow, directory, ledger);
    }

    @Override
    public MirrorCatalog catalog() {
        return new LakeCatalog(flow, directory, archive);
    }

    @Override
    public HeldBatches held() {
        return held;
    }

    @Override
    public SharedTable shared(Target target) {
        return target.existing() ? new RefusedTable(flow, target) : kept(target);
    }

    @Override
    public KeptTable kept(Target target) {
        return shards.computeIfAbsent(
                HiveName.of(target.table()), name -> new ShardTable(flow, directory, archive, name));
    }

    @Override
    public Commits prepare(Collection<MergePlan> all) {
        Map<TableId, MergePlan> plans = Maps.uniqueIndex(all, MergePlan::table);
        return new Commits() {
            @Override
            public void reshape(TableId generation) {
                // The columns change in the commit of the rows.
            }

            @Override
            public void commit(TableId generation) throws StoreException {
                MergePlan plan = requireNonNull(plans.get(generation));
                Mirror known = require(generation);
                MergePlan.Reach reach = plan.reach();
                if (!plan.changesNothing()
                        || isBehind(known, plan.definitions())
                        || (reach != null && known.table().seen().awaits(reach))) {
                    change(generation, plan.definitions(), commit -> commit.apply(plan));
                }
            }

            @Override
            public Set<TableId> commitTogether(List<TableId> generations, Consent consent) {
                return Set.of();
            }
        };
    }

    private static boolean isBehind(Mirror mirror, List<TableDefinition> shapes) {
        return shapes.stream()
                .anyMatch(shape -> shape.version() > mirror.state().definition().version());
    }

    private Mirror require(TableId generation) throws StoreException {
        return directory.known(generation).orElseThrow(flow::tableHasGone);
    }

    /** @param shapes those that the steps take on */
    private void change(TableId generation, List<TableDefinition> shapes, MirrorCommit.Steps steps)
            throws StoreException {
        try {
            Mirror mirror = directory.writable(require(generation));
            if (isBehind(mirror, shapes)) {
                TableDefinition next = shapes.get(shapes.size() - 1);
                archive.keepColumns(mirror, next, column -> next.places().containsKey(column.id()));
            }
            Mirror changed = directory.remember(MirrorCommit.run(mirror, flow.scans(), steps));
            changed.table().attend();
        } catch (StoreException e) {
            directory.forget(generation);
            throw e;
        }
    }

    @Override
    public Optional<List<MergePlan.Shaped>> children(
            TableId generation, List<TableDefinition> shapes, ChildSearch search) throws StoreException {
        if (isBehind(require(generation), shapes)) {
            change(generation, shapes, commit -> commit.follow(shapes));
        }
        try {
            return MirrorScan.of(directory.writable(require(generation))).children(search);
        } catch (StoreException e) {
            directory.forget(generation);
            throw e;
        }
    }

    @Override
    public void purge(TableId generation, Sequence floor) throws StoreException {
        change(generation, List.of(), commit -> commit.purge(generation, floor));
    }

    /** Each commit and each purge settles what it covers. This clears the tombstones of a table that has had none of those since. */
    @Override
    public void settle(List<Tombstone> settled) throws StoreException {
        Map<String, List<Tombstone>> byTable = settled.stream().collect(Collectors.groupingBy(Tombstone::table));
        for (Mirror mirror : withTombstones().toList()) {
            List<Tombstone> own = byTable.get(mirror.id().key());
            if (own != null) {
                change(mirror.id(), List.of(), commit -> commit.settle(own));
            }
        }
    }

    private Stream<Mirror> withTombstones() {
        return directory.all().stream()
                .filter(mirror ->
                        Tombstones.fileOf(mirror.table().seen().properties()).isPresent());
    }

    @Override
    public Set<String> sweep() {
        return withTombstones().map(mirror -> mirror.id().key()).collect(Collectors.toSet());
    }

    @Override
    public void discard(Set<TableId> generations) {
        // Their tombstones have gone with their tables.
    }
}
