package io.hivesync.lake.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Location;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides under which name each generation's table is made, and which table readers find under a source table's name. */
record LakeCatalog(LakeFlow flow, MirrorDirectory tables, Archive archive) implements MirrorCatalog {
    /** The name under which readers find a source table, and the table that has that name now. */
    private record PublicName(HiveName name, @Nullable Mirror holder) {}

    @Override
    public void refresh() {
        // It does not remember that a table is absent.
    }

    @Override
    public boolean exists(Progress generation) throws StoreException {
        return tables.find(generation).isPresent();
    }

    @Override
    public Optional<Location> locate(TableId generation) {
        return tables.locate(generation);
    }

    @Override
    public void drop(Set<TableId> generations) throws StoreException {
        tables.drop(generations);
    }

    @Override
    public void create(
            Progress generation, List<TableDefinition> shapes, NameHistory history, List<Progress> predecessors)
            throws StoreException {
        TableId id = generation.table();
        HiveName name = tables.aside(id);
        if (history.shows(id) && history.route().equals(id.first().route())) {
            PublicName shown = MirrorCatalog.unlessTaken(history, () -> publicName(history))
                    .orElse(null);
            if (shown != null && shown.holder() == null) {
                name = id.created().belongsToCopy() ? HiveName.ofFirstCopy(id) : shown.name();
            }
        }
        Ownership owner = new Ownership(flow.name(), id, generation.naming(), ZoneOffset.UTC, false);
        tables.remember(tables.create(name, owner, requireNonNull(Iterables.getLast(shapes))));
    }

    @Override
    public boolean show(NameHistory history) throws StoreException {
        for (Progress generation : history.generations()) {
            setAsideIfBrokenOff(generation, history);
        }
        PublicName shown = publicName(history);
        Mirror holder = shown.holder();
        if (holder != null && holder.owner().isAheadOf(history)) {
            return false;
        }
        Progress current = history.current().orElse(null);
        boolean isShown = holder != null && history.shows(holder.id());
        if (current == null || (history.awaitsFirstCopy() && !isShown)) {
            if (holder != null && (current == null || history.hasEnded(holder.id()))) {
                tables.move(holder, tables.aside(holder.id()));
            }
            return true;
        }
        // A handle that is known stays, so that upkeep and the rounds go on taking turns on it.
        if (tables.known(current.table())
                .filter(known -> isShown
                        && known.name().equals(shown.name())
                        && known.state().equals(requireNonNull(holder).state()))
                .isEmpty()) {
            tables.forget(current.table());
        }
        Mirror successor = tables.find(current).orElse(null);
        if (successor == null
                || successor.owner().naming().since().isAfter(current.naming().since())) {
            return false;
        }
        if (isShown && history.generations().size() > 1) {
            tables.dropCopy(current.table());
        }
        Mirror placed = isShown ? successor : place(successor, shown, history);
        boolean supersedes = placed.owner().supersedes()
                || (current.complete() && !history.generations().get(0).equals(current));
        Ownership owner = new Ownership(flow.name(), placed.id(), current.naming(), ZoneOffset.UTC, false, supersedes);
        tables.remember(
                owner.toProperties().equals(placed.owner().toProperties())
                        ? placed
                        : placed.with(state -> state.ownedBy(owner)));
        return true;
    }

    private Mirror place(Mirror successor, PublicName shown, NameHistory history) throws StoreException {
        Mirror holder = shown.holder();
        if (holder != null && tables.isHidden(successor) && !history.hasEnded(holder.id())) {
            TableDefinition next = successor.state().definition();
            if (history.copiedOver().anyMatch(old -> old.table().equals(holder.id()))) {
                archive.keepColumns(
                        holder,
                        next,
                        column -> next.columns().stream()
                                .anyMatch(other -> Names.areOfOneColumn(other.name(), column.name())));
            } else {
                archive.keepTable(holder, next);
            }
            return tables.install(holder, successor);
        }
        if (holder != null) {
            tables.move(holder, tables.aside(holder.id()));
        }
        return tables.move(tables.writable(successor), shown.name());
    }

    private void setAsideIfBrokenOff(Progress generation, NameHistory history) throws StoreException {
        if (generation.dropped() || history.isAbandoned(generation)) {
            Optional<Mirror> copy = tables.read(HiveName.ofFirstCopy(generation.table()));
            if (copy.isPresent()) {
                tables.move(copy.get(), tables.aside(generation.table()));
            }
        }
    }

    private PublicName publicName(NameHistory history) throws StoreException {
        HiveName suffixed = HiveName.suffixed(history.source(), history.route());
        HiveName name = flow.format().findIfOfFormat(suffixed).isPresent()
                ? suffixed
                : HiveName.of(history.route().target().table());
        // Once the name is no longer wanted, it does not matter who else has it.
        Optional<Mirror> holder = history.current().isPresent()
                ? tables.read(name)
                : MirrorSearch.ours(flow, name)
                        .filter(found -> found.owner().flow().equals(flow.name()));
        if (holder.isEmpty() || holder.get().owner().belongsTo(history)) {
            return new PublicName(name, holder.orElse(null));
        }
        if (name.equals(suffixed)) {
            throw StoreException.permanent(
                    "The table " + name + " mirrors "
                            + holder.get().owner().naming().name()
                            + ", so it is left alone. Rename or drop it, or give the source table another target in Table Rules.");
        }
        return new PublicName(suffixed, null);
    }
}
