package io.hivesync.iceberg.mirror;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.iceberg.catalog.LakeTable;
import io.hivesync.iceberg.layout.HiddenPartitions;
import io.hivesync.iceberg.layout.LakeLayout;
import io.hivesync.iceberg.layout.Mirror;
import io.hivesync.iceberg.layout.MirrorState;
import io.hivesync.iceberg.ledger.LakeFlow;
import io.hivesync.iceberg.write.MirrorCommit;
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
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;

/** Finds, makes and moves the Iceberg table of each generation. It touches none that the flow does not own. */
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
            return Optional.of(new Location(aside(generation), true, Optional.empty(), Optional.empty()));
        }
        return known(generation)
                .map(mirror -> new Location(mirror.name(), isHidden(mirror), Optional.empty(), Optional.empty()));
    }

    /** Returns nothing if no table has the name, and refuses one that is not the flow's. */
    Optional<Mirror> read(HiveName name) throws StoreException {
        Optional<LakeTable> table = flow.lake().find(name);
        if (table.isEmpty()) {
            return Optional.empty();
        }
        Optional<Mirror> mirror = Mirror.of(table.get());
        Ownership.require(name, mirror.map(Mirror::owner), flow.name());
        return mirror;
    }

    Optional<Mirror> find(Progress generation) throws StoreException {
        Optional<Mirror> known = known(generation.table());
        return known.isPresent()
                ? known
                : MirrorSearch.find(flow, generation.table(), generation.names())
                        .map(this::remember);
    }

    Mirror create(HiveName name, Ownership owner, TableDefinition definition) throws StoreException {
        MirrorState state = new MirrorState(owner, definition, null);
        Map<String, String> properties = new TreeMap<>(state.toProperties());
        properties.putAll(LakeFlow.WHOLE_SEQUENCES);
        Schema schema = LakeLayout.schemaOf(definition);
        replaced.remove(owner.table());
        return new Mirror(
                flow.create(name, schema, HiddenPartitions.specOf(LakeLayout.of(name, definition, schema)), properties),
                state);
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
        flow.written().accept(installed.table());
        replaced.add(mirror.id());
        dropCopy(copy.id());
        return remember(installed);
    }

    /** Drops the copy from which a mirror has its rows, if that is still there. */
    void dropCopy(TableId generation) throws StoreException {
        for (HiveName name : List.of(aside(generation), HiveName.ofFirstCopy(generation))) {
            if (read(name).filter(copy -> copy.state().sealedFor() != null).isPresent()) {
                flow.lake().drop(name);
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
        flow.lake().rename(mirror.name(), to);
        Mirror moved = read(to).filter(found -> found.id().equals(mirror.id()))
                .orElseThrow(() -> StoreException.retryable("Another writer has just changed " + to + "."));
        flow.written().accept(moved.table());
        return remember(moved);
    }

    void drop(Set<TableId> generations) throws StoreException {
        for (TableId generation : generations) {
            forget(generation);
            replaced.remove(generation);
            if (read(aside(generation)).isPresent()) {
                flow.lake().drop(aside(generation));
            }
        }
    }
}
