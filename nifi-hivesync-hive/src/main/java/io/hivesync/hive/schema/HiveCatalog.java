package io.hivesync.hive.schema;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableNameCache;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Location;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides under which name each generation's table is made, and which table readers find under a source table's name. */
public record HiveCatalog(
        HiveSession hive, TableDirectory tables, TableNameCache tableNames, SinkSettings settings, Rebuilder rebuilder)
        implements MirrorCatalog {
    /** The name under which readers find a source table, and the table that has that name now. */
    private record PublicName(HiveName name, @Nullable MirrorTable holder) {}

    @Override
    public void refresh() {
        tables.refresh();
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

    // A table is made under no other name than its first, which every writer knows.
    @Override
    public void create(
            Progress generation, List<TableDefinition> definitions, NameHistory history, List<Progress> predecessors)
            throws StoreException {
        TableId id = generation.table();
        HiveName name = tables.aside(id);
        boolean hidden = name.hasHiddenFolder()
                || HiveName.of(history.route().target().table()).hasHiddenFolder();
        Optional<MirrorTable> earlier = firstOf(predecessors);
        PublicName shown = history.shows(id)
                ? MirrorCatalog.unlessTaken(history, () -> publicName(history)).orElse(null)
                : null;
        if (shown != null) {
            // Its progress is missing where the housekeeping database was lost.
            earlier = earlier.or(() -> Optional.ofNullable(shown.holder()));
            boolean free = shown.holder() == null && !hidden;
            if (free && history.route().equals(id.first().route())) {
                name = id.created().belongsToCopy() ? HiveName.ofFirstCopy(id) : shown.name();
            }
        }
        if (history.generations().size() > 1 && !name.equals(tables.aside(id))) {
            hive.locks().awaitEarlier(name);
        }
        ZoneId zone = earlier.map(
                        table -> settings.zones().following(table.owner().zone()))
                .orElse(settings.zone());
        // A new copy keeps the names that queries of the old one rely on.
        ColumnNaming spelling = earlier.map(MirrorTable::layout)
                .filter(old -> old.spelling() == ColumnNaming.LATIN1 || !old.meets(ColumnNaming.COMPACTABLE))
                .map(MirrorLayout::spelling)
                .orElse(ColumnNaming.COMPACTABLE);
        Ownership owner = new Ownership(settings.flow(), id, generation.naming(), zone, hidden);
        MirrorLayout layout =
                Reshaper.withWorkingNames(hive, MirrorLayout.of(definitions).spelled(spelling));
        layout = rebuilder
                .maker()
                .partitions()
                .spell(layout, earlier.map(MirrorTable::layout).orElse(null));
        MirrorTable made =
                rebuilder.maker().create(name, owner, rebuilder.maker().storable(layout));
        // A table that was dropped and made again is the same one to those who read it.
        if (!name.equals(tables.aside(id)) && earlier.filter(tables::isHidden).isPresent()) {
            rebuilder.inheritance().pass(earlier.get().name(), name);
        }
        tables.remember(made);
    }

    private Optional<MirrorTable> firstOf(List<Progress> predecessors) throws StoreException {
        for (Progress predecessor : predecessors) {
            Optional<MirrorTable> table = tables.find(predecessor);
            if (table.isPresent()) {
                return table;
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean show(NameHistory history) throws StoreException {
        if (isInPlace(history)) {
            return true;
        }
        for (Progress generation : history.generations()) {
            tables.resumeMove(generation);
            setAsideIfBrokenOff(generation, history);
        }
        PublicName shown = publicName(history);
        if (shown.holder() != null && shown.holder().partner().isPresent()) {
            tables.finishInstalling(shown.holder());
            shown = publicName(history);
        }
        MirrorTable holder = shown.holder();
        if (holder != null && holder.owner().isAheadOf(history)) {
            return false;
        }
        Progress current = history.current().orElse(null);
        if (current == null || (history.awaitsFirstCopy() && (holder == null || !history.shows(holder.id())))) {
            if (holder != null && (current == null || history.hasEnded(holder.id()))) {
                tables.move(holder, freeNameAside(holder.id()));
            }
            return true;
        }
        tables.forget(current.table());
        MirrorTable successor = holder != null && history.shows(holder.id())
                ? tables.remember(holder)
                : tables.find(current).orElse(null);
        if (successor == null
                || successor.owner().naming().since().isAfter(current.naming().since())) {
            return false;
        }
        MirrorTable placed = place(tables.writable(successor), shown, history);
        if (!placed.owner().naming().equals(current.naming())) {
            tables.remember(placed.setProperties(
                    hive, placed.owner().named(current.naming()).toProperties()));
        }
        return true;
    }

    private void setAsideIfBrokenOff(Progress generation, NameHistory history) throws StoreException {
        if ((generation.dropped() || history.isAbandoned(generation))
                && tableNames.has(HiveName.ofFirstCopy(generation.table()))) {
            MirrorTable table =
                    MirrorTable.readBack(hive, HiveName.ofFirstCopy(generation.table()), generation.table());
            if (table.partner().isEmpty()) {
                tables.move(table, freeNameAside(table.id()));
            }
        }
    }

    /** Shows the current generation's rows under the name, in the table that has the name wherever that can be done. */
    private MirrorTable place(MirrorTable found, PublicName shown, NameHistory history) throws StoreException {
        MirrorTable holder =
                shown.holder() == null || history.shows(shown.holder().id()) ? null : shown.holder();
        boolean copiedOver = holder != null
                && history.copiedOver().anyMatch(old -> old.table().equals(holder.id()));
        MirrorTable successor = found;
        if (holder != null && tables.isHidden(successor) && !history.hasEnded(holder.id())) {
            Optional<MirrorTable> installed = tables.install(holder, successor, copiedOver);
            if (installed.isPresent()) {
                return installed.get();
            }
            successor = MirrorTable.readBack(hive, successor.name(), successor.id());
        }
        if (shown.name().hasHiddenFolder() && !successor.owner().ownFolder()) {
            successor = rebuilder.rebuild(successor, successor.owner().inOwnFolder());
        }
        Progress current = history.current().orElseThrow();
        if (current.complete()
                && !history.generations().get(0).equals(current)
                && !successor.owner().supersedes()) {
            successor = successor.setProperties(hive, Ownership.SUPERSEDING);
        }
        tableNames.createDatabaseIfAbsent(shown.name().database());
        if (holder == null) {
            return tables.move(successor, shown.name());
        }
        if (tables.isHidden(successor)) {
            rebuilder.inheritance().pass(holder.name(), successor.name());
        }
        tables.move(holder, freeNameAside(holder.id()));
        MirrorTable moved = tables.move(successor, shown.name());
        if (copiedOver) {
            tables.dropReplaced(holder.id());
        }
        return moved;
    }

    // In the usual case the name has had one generation, whose table was found or created under it.
    private boolean isInPlace(NameHistory history) {
        HiveName name = HiveName.of(history.route().target().table());
        return history.generations().size() == 1
                && history.current()
                        .flatMap(generation -> tables.known(generation.table())
                                .filter(table -> table.name().equals(name)
                                        && table.owner().naming().equals(generation.naming())))
                        .isPresent();
    }

    /**
     * A late ANALYZE can store the definition of a generation that is already aside over its successor. Neither generation can use
     * that table, so it is kept under a name of its own, and the successor is copied again.
     */
    private HiveName freeNameAside(TableId id) throws StoreException {
        HiveName usual = tables.aside(id);
        return hive.ddl().exists(usual) ? usual.unique() : usual;
    }

    private PublicName publicName(NameHistory history) throws StoreException {
        HiveName plain = HiveName.of(history.route().target().table());
        HiveName suffixed = HiveName.suffixed(history.source(), history.route());

        HiveName name = tableNames.has(suffixed) ? suffixed : plain;
        if (!tableNames.has(name)) {
            return new PublicName(name, null);
        }
        Optional<MirrorTable> found = tables.read(name);
        if (history.current().isEmpty()
                && found.filter(table -> table.owner().flow().equals(settings.flow()))
                        .isEmpty()) {
            // The name is no longer wanted, so it does not matter who has it.
            return new PublicName(name, null);
        }
        MirrorTable holder = MirrorTable.requireOwned(name, found, settings.flow());
        Ownership owner = holder.owner();
        if (owner.belongsTo(history)) {
            return new PublicName(name, holder);
        }
        if (name.equals(suffixed)) {
            throw StoreException.permanent(
                    "The Hive table " + name + " mirrors " + owner.naming().name()
                            + ", so it is left alone. Rename or drop it, or give the source table another target in Table Rules.");
        }
        return new PublicName(suffixed, null);
    }
}
