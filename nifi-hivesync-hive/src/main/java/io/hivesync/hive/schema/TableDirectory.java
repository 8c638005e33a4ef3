package io.hivesync.hive.schema;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableClosure;
import io.hivesync.hive.jdbc.TableNameCache;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.ColumnNaming;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Location;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds, makes and moves the flow's Hive tables. It touches none that the flow does not own. */
public final class TableDirectory implements MirrorCatalog {
    /** The name under which readers find a source table, and the table that has that name now. */
    private record PublicName(HiveName name, @Nullable MirrorTable holder) {}

    private final HiveSession hive;
    private final TableNameCache tableNames;
    private final SinkSettings settings;

    private final Rebuilder rebuilder;
    private final TableMover mover;
    private final Installer installer;
    private final Set<TableId> replaced = ConcurrentHashMap.newKeySet();
    private final Map<TableId, MirrorTable> placed = new ConcurrentHashMap<>();

    public TableDirectory(HiveSession hive, TableNameCache tableNames, SinkSettings settings, Reshaper reshaper) {
        this.tableNames = tableNames;
        this.hive = hive;
        this.settings = settings;

        this.rebuilder = reshaper.rebuilder();
        this.mover = new TableMover(hive, rebuilder.maker(), rebuilder.inheritance());
        this.installer = new Installer(hive, reshaper);
    }

    /** Returns the generation's table as it was last seen. */
    public Optional<MirrorTable> known(TableId table) {
        return Optional.ofNullable(placed.get(table));
    }

    public MirrorTable remember(MirrorTable table) {
        placed.put(table.id(), table);
        return table;
    }

    /** Forgets where a table is, since another writer may have renamed it. */
    public void forget(TableId table) {
        placed.remove(table);
    }

    /** Returns the generation's table once it takes rows, which it does not while a new copy is put into a mirror. */
    public MirrorTable writable(MirrorTable table) throws StoreException {
        HiveName partner = table.partner().orElse(null);
        if (partner == null) {
            return table;
        }
        finishInstalling(table);
        for (HiveName name : List.of(table.name(), partner)) {
            Optional<MirrorTable> found = tableNames.has(name) ? read(name) : Optional.empty();
            if (found.filter(one -> one.id().equals(table.id()) && one.partner().isEmpty())
                    .isPresent()) {
                return remember(found.get());
            }
        }
        throw StoreException.retryable("A new copy has just replaced its rows.");
    }

    private void finishInstalling(MirrorTable table) throws StoreException {
        forget(table.id());
        try {
            if (isHidden(table)) {
                installer.resumeFromCopy(table);
            } else {
                installer.finish(table);
            }
        } finally {
            tableNames.forget();
        }
    }

    private boolean isHidden(MirrorTable table) {
        return table.name().equals(aside(table.id())) || table.name().equals(HiveName.ofFirstCopy(table.id()));
    }

    @Override
    public void refresh() {
        rebuilder.views().forget();
        tableNames.forget();
    }

    @Override
    public boolean exists(Progress generation) throws StoreException {
        return find(generation).isPresent();
    }

    @Override
    public Optional<Location> locate(TableId generation) {
        if (replaced.contains(generation)) {
            return Optional.of(new Location(aside(generation), true, Optional.empty(), Optional.empty()));
        }
        return known(generation)
                .map(table -> new Location(
                        table.name(),
                        isHidden(table),
                        Optional.of(table.owner().zone())
                                .filter(zone -> table.layout().table().hasTimestamps()),
                        Optional.empty()));
    }

    private Optional<MirrorTable> find(Progress generation) throws StoreException {
        TableId id = generation.table();
        if (placed.containsKey(id)) {
            return known(id);
        }
        for (HiveName name : HiveName.candidates(id, generation.names(), settings.housekeeping())) {
            Optional<MirrorTable> table =
                    tableNames.has(name) ? read(name).filter(one -> one.id().equals(id)) : Optional.empty();
            if (table.isPresent()) {
                return Optional.of(remember(MirrorTable.requireOwned(name, table, settings.flow())));
            }
        }
        Optional<MirrorTable> recovered = rebuilder.recover(id, databasesWith(Rebuilder.PREFIX, generation));
        recovered.ifPresent(table -> tableNames.created(table.name()));
        return recovered.isPresent() ? recovered.map(this::remember) : resumeMove(generation);
    }

    private Optional<MirrorTable> resumeMove(Progress generation) throws StoreException {
        Optional<MirrorTable> moved = mover.resume(generation.table(), databasesWith(TableMover.PREFIX, generation));
        moved.ifPresent(table -> tableNames.forget());
        return moved.map(this::remember);
    }

    /** Returns those databases in which the generation's table may be that have a table with this prefix. */
    private Set<String> databasesWith(String prefix, Progress generation) throws StoreException {
        Set<String> databases = new LinkedHashSet<>();
        for (HiveName name : HiveName.candidates(generation.table(), generation.names(), settings.housekeeping())) {
            if (tableNames.hasAny(name.database(), prefix)) {
                databases.add(name.database());
            }
        }
        return databases;
    }

    private Optional<MirrorTable> read(HiveName name) throws StoreException {
        Map<String, String> properties = propertiesOf(name);
        Optional<MirrorTable> table = MirrorTable.of(name, properties);
        if (TableClosure.isClosed(properties)
                && table.filter(one -> one.owner().flow().equals(settings.flow()))
                        .isPresent()) {
            // The writer that was renaming it may have died.
            new TableClosure(hive).open(name);
        }
        return table;
    }

    // The metastore answers in a fraction of the time.
    private Map<String, String> propertiesOf(HiveName name) throws StoreException {
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        try {
            return warehouse == null
                    ? hive.properties(name)
                    : warehouse.metastore().table(name).getParameters();
        } catch (IOException e) {
            throw DirectWriteFailure.of(name, e);
        }
    }

    // A table is made under no other name than its first, which every writer knows.
    @Override
    public void create(
            Progress generation, List<TableDefinition> definitions, NameHistory history, List<Progress> predecessors)
            throws StoreException {
        TableId id = generation.table();
        HiveName name = aside(id);
        boolean hidden = name.hasHiddenFolder()
                || HiveName.of(history.route().target().table()).hasHiddenFolder();
        Optional<MirrorTable> earlier = firstOf(predecessors);
        if (history.shows(id)) {
            PublicName shown = publicName(history);
            // Its progress is missing where the housekeeping database was lost.
            earlier = earlier.or(() -> Optional.ofNullable(shown.holder()));
            boolean free = shown.holder() == null && !hidden;
            if (free && history.route().equals(id.first().route())) {
                name = id.created().belongsToCopy() ? HiveName.ofFirstCopy(id) : shown.name();
            }
        }
        if (history.generations().size() > 1 && !name.equals(aside(id))) {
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
        MirrorTable made =
                rebuilder.maker().create(name, owner, rebuilder.maker().storable(layout));
        // A table that was dropped and made again is the same one to those who read it.
        if (!name.equals(aside(id)) && earlier.filter(this::isHidden).isPresent()) {
            rebuilder.inheritance().pass(earlier.get().name(), name);
        }
        remember(made);
    }

    private Optional<MirrorTable> firstOf(List<Progress> predecessors) throws StoreException {
        for (Progress predecessor : predecessors) {
            Optional<MirrorTable> table = find(predecessor);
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
            resumeMove(generation);
            setAsideIfBrokenOff(generation, history);
        }
        PublicName shown = publicName(history);
        if (shown.holder() != null && shown.holder().partner().isPresent()) {
            finishInstalling(shown.holder());
            shown = publicName(history);
        }
        MirrorTable holder = shown.holder();
        if (holder != null && isAhead(holder, history)) {
            return false;
        }
        Progress current = history.current().orElse(null);
        if (current == null || (history.awaitsFirstCopy() && (holder == null || !history.shows(holder.id())))) {
            if (holder != null && (current == null || history.hasEnded(holder.id()))) {
                move(holder, freeNameAside(holder.id()));
            }
            return true;
        }
        forget(current.table());
        MirrorTable successor = holder != null && history.shows(holder.id())
                ? remember(holder)
                : find(current).orElse(null);
        if (successor == null
                || successor.owner().naming().since().isAfter(current.naming().since())) {
            return false;
        }
        MirrorTable placed = place(writable(successor), shown, history);
        if (!placed.owner().naming().equals(current.naming())) {
            remember(placed.setProperties(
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
                move(table, freeNameAside(table.id()));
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
        if (holder != null && isHidden(successor) && !history.hasEnded(holder.id())) {
            Optional<MirrorTable> installed = install(holder, successor, copiedOver);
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
            return move(successor, shown.name());
        }
        if (isHidden(successor)) {
            rebuilder.inheritance().pass(holder.name(), successor.name());
        }
        move(holder, freeNameAside(holder.id()));
        MirrorTable moved = move(successor, shown.name());
        if (copiedOver) {
            drop(Set.of(holder.id()));
            replaced.add(holder.id());
        }
        return moved;
    }

    private Optional<MirrorTable> install(MirrorTable mirror, MirrorTable copy, boolean sameTable)
            throws StoreException {
        forget(mirror.id());
        forget(copy.id());
        try {
            Optional<MirrorTable> installed = installer.install(mirror, copy, sameTable);
            installed.ifPresent(any -> replaced.add(mirror.id()));
            return installed.map(this::remember);
        } finally {
            tableNames.forget();
        }
    }

    /** Whether the table that has the name is further on than the ledger knows, as after the ledger was lost. */
    private static boolean isAhead(MirrorTable holder, NameHistory history) {
        List<TableId> order =
                history.generations().stream().map(Progress::table).toList();
        boolean olderWouldShow = history.current()
                .filter(current -> order.indexOf(current.table()) < order.indexOf(holder.id()))
                .isPresent();
        return (olderWouldShow && holder.owner().supersedes())
                || history.isOlderThan(holder.id(), holder.owner().naming().since());
    }

    // In the usual case the name has had one generation, whose table was found or created under it.
    private boolean isInPlace(NameHistory history) {
        HiveName name = HiveName.of(history.route().target().table());
        return history.generations().size() == 1
                && history.current()
                        .flatMap(generation -> known(generation.table())
                                .filter(table -> table.name().equals(name)
                                        && table.owner().naming().equals(generation.naming())))
                        .isPresent();
    }

    private MirrorTable move(MirrorTable table, HiveName to) throws StoreException {
        if (table.name().equals(to)) {
            return remember(table);
        }
        if (!isHidden(table)) {
            rebuilder
                    .views()
                    .requireNoneOn(
                            table.name(), to.database().equals(settings.housekeeping()) ? "set aside" : "renamed");
        }
        forget(table.id());
        try {
            MirrorTable moved = mover.move(table, to, !isHidden(table));
            if (!moved.name().equals(to)) {
                throw HiveFault.changedByAnotherWriter(to);
            }
            tableNames.renamed(table.name(), to);
            return remember(moved);
        } catch (StoreException e) {
            tableNames.forget();
            throw e;
        }
    }

    @Override
    public void drop(Set<TableId> tables) throws StoreException {
        Set<String> existing = hive.ddl().tablesIn(settings.housekeeping());
        for (TableId id : tables) {
            forget(id);
            replaced.remove(id);
            HiveName name = aside(id);
            if (existing.contains(name.table())
                    && MirrorTable.requireOwned(name, MirrorTable.read(hive, name), settings.flow())
                            .partner()
                            .isEmpty()) {
                hive.ddl().drop(name);
            }
        }
    }

    /**
     * A late ANALYZE can store the definition of a generation that is already aside over its successor. Neither generation can use
     * that table, so it is kept under a name of its own, and the successor is copied again.
     */
    private HiveName freeNameAside(TableId id) throws StoreException {
        HiveName usual = aside(id);
        return hive.ddl().exists(usual) ? usual.unique() : usual;
    }

    private HiveName aside(TableId id) {
        return HiveName.aside(settings.housekeeping(), id);
    }

    private PublicName publicName(NameHistory history) throws StoreException {
        HiveName plain = HiveName.of(history.route().target().table());
        HiveName suffixed = HiveName.suffixed(history.source(), history.route());

        HiveName name = tableNames.has(suffixed) ? suffixed : plain;
        if (!tableNames.has(name)) {
            return new PublicName(name, null);
        }
        Optional<MirrorTable> found = read(name);
        if (history.current().isEmpty()
                && found.filter(table -> table.owner().flow().equals(settings.flow()))
                        .isEmpty()) {
            // The name is no longer wanted, so it does not matter who has it.
            return new PublicName(name, null);
        }
        MirrorTable holder = MirrorTable.requireOwned(name, found, settings.flow());
        Ownership owner = holder.owner();
        if (history.shows(owner.table())
                || (owner.naming().route().equals(history.route())
                        && owner.table().source().equals(history.source()))) {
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
