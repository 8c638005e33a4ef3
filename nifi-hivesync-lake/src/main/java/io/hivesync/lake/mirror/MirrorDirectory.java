package io.hivesync.lake.mirror;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.layout.LakeColumns;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.layout.MirrorState;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableUse;
import io.hivesync.lake.write.MirrorCommit;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Location;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds, makes and moves the table of each generation. It touches none that the flow does not own. */
final class MirrorDirectory {
    private final LakeFlow flow;
    private final Map<TableId, Mirror> placed = new ConcurrentHashMap<>();
    private final Set<TableId> replaced = ConcurrentHashMap.newKeySet();

    MirrorDirectory(LakeFlow flow) {
        this.flow = flow;
    }

    Optional<Mirror> known(TableId generation) {
        return Optional.ofNullable(placed.get(generation));
    }

    Collection<Mirror> all() {
        return placed.values();
    }

    Mirror remember(Mirror mirror) {
        placed.put(mirror.id(), mirror);
        return mirror;
    }

    void forget(TableId generation) {
        placed.remove(generation);
    }

    HiveName aside(TableId generation) {
        return HiveName.aside(flow.housekeeping(), generation);
    }

    boolean isHidden(Mirror mirror) {
        return mirror.name().equals(aside(mirror.id())) || mirror.name().equals(HiveName.ofFirstCopy(mirror.id()));
    }

    Optional<Location> locate(TableId generation) {
        if (replaced.contains(generation)) {
            return Optional.of(new Location(aside(generation), true, Optional.empty()));
        }
        return known(generation).map(mirror -> new Location(mirror.name(), isHidden(mirror), Optional.empty()));
    }

    /** Returns nothing if no table has the name, and refuses one that is not the flow's. */
    Optional<Mirror> read(HiveName name) throws StoreException {
        Optional<LakeTable> table = flow.format().find(name);
        if (table.isEmpty()) {
            return Optional.empty();
        }
        Optional<Mirror> mirror = Mirror.of(table.get());
        Ownership.require(name, mirror.map(Mirror::owner), flow.name());
        table.get().recover();
        return mirror;
    }

    Optional<Mirror> find(Progress generation) throws StoreException {
        Optional<Mirror> known = known(generation.table());
        if (known.isPresent()) {
            return known;
        }
        Optional<Mirror> found = MirrorSearch.find(flow, generation.table(), generation.names());
        if (found.isPresent()) {
            found.get().table().recover();
        }
        return found.map(this::remember);
    }

    Mirror create(HiveName name, Ownership owner, TableDefinition definition) throws StoreException {
        MirrorState state = new MirrorState(
                owner,
                new LakeColumns(
                        flow.format().naming(), flow.format().partitionValues().orElse(null)),
                definition,
                null);
        TableShape shape =
                state.layoutIn(name, state.columns().schemaOf(definition)).shape();
        replaced.remove(owner.table());
        return new Mirror(flow.format().create(name, TableUse.MIRROR, shape, state.toProperties()), state);
    }

    /** Returns the generation's table once it takes rows, which a copy does not while it is put into a mirror. */
    Mirror writable(Mirror table) throws StoreException {
        HiveName target = table.state().sealedFor();
        if (target == null) {
            return table;
        }
        Mirror mirror = read(target).orElse(null);
        if (mirror != null && mirror.id().equals(table.id())) {
            dropCopy(table.id());
            return remember(mirror);
        }
        boolean awaitsIt =
                mirror != null && table.id().created().isAfter(mirror.id().created());
        return awaitsIt ? install(requireNonNull(mirror), table) : remember(table.with(state -> state.sealed(null)));
    }

    /** Makes a whole copy the mirror's content, in one commit. The copy is sealed first, or a row could reach it too late. */
    Mirror install(Mirror mirror, Mirror copy) throws StoreException {
        forget(mirror.id());
        forget(copy.id());
        Mirror sealed = copy.with(state -> state.sealed(mirror.name()));
        Mirror installed = MirrorCommit.run(mirror, flow.scans(), commit -> commit.install(sealed));
        installed.table().attend();
        replaced.add(mirror.id());
        dropCopy(copy.id());
        return remember(installed);
    }

    /** Drops the copy from which a mirror has its rows, if that is still there. */
    void dropCopy(TableId generation) throws StoreException {
        for (HiveName name : List.of(aside(generation), HiveName.ofFirstCopy(generation))) {
            Optional<Mirror> copy = read(name).filter(found -> found.state().sealedFor() != null);
            if (copy.isPresent()) {
                copy.get().table().drop();
            }
        }
    }

    Mirror move(Mirror mirror, HiveName to) throws StoreException {
        if (mirror.name().equals(to)) {
            return remember(mirror);
        }
        forget(mirror.id());
        if (!isHidden(mirror)) {
            dropCopy(mirror.id());
        }
        mirror.table().rename(to);
        Mirror moved = read(to).filter(found -> found.id().equals(mirror.id()))
                .orElseThrow(() -> StoreException.retryable("Another writer has just changed " + to + "."));
        moved.table().attend();
        return remember(moved);
    }

    void drop(Set<TableId> generations) throws StoreException {
        for (TableId generation : generations) {
            forget(generation);
            replaced.remove(generation);
            Optional<Mirror> aside = read(aside(generation));
            if (aside.isPresent()) {
                aside.get().table().drop();
            }
        }
    }
}
