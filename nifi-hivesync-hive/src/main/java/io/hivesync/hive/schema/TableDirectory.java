package io.hivesync.hive.schema;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.StaleWriters;
import io.hivesync.hive.jdbc.TableNameCache;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.ColumnNaming;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds, makes and moves the flow's Hive tables. It touches none that the flow does not own. */
public final class TableDirectory {
    /** The name that a source table shows under, and the life that has it now. */
    private record PublicName(HiveName name, @Nullable MirrorTable holder) {}

    private final HiveSession hive;
    private final TableNameCache listings;
    private final SinkSettings settings;
    private final TableMaker maker;
    private final Rebuilder rebuilder;
    private final Map<TableId, MirrorTable> placed = new ConcurrentHashMap<>();

    public TableDirectory(
            HiveSession hive, TableNameCache listings, SinkSettings settings, TableMaker maker, Rebuilder rebuilder) {
        this.listings = listings;
        this.hive = hive;
        this.settings = settings;
        this.maker = maker;
        this.rebuilder = rebuilder;
    }

    /** Where the table was last seen. */
    public Optional<MirrorTable> known(TableId table) {
        return Optional.ofNullable(placed.get(table));
    }

    public MirrorTable remember(MirrorTable table) {
        placed.put(table.owner().table(), table);
        return table;
    }

    /** Has the table looked for again, since someone else may have moved it. */
    public void forget(TableId table) {
        placed.remove(table);
    }

    /** Looks under every name that the life has had. */
    public Optional<MirrorTable> find(Progress life) throws StoreException {
        TableId id = life.table();
        if (placed.containsKey(id)) {
            return known(id);
        }
        for (HiveName name : HiveName.candidates(id, life.names(), settings.housekeeping())) {
            Optional<MirrorTable> table = listings.has(name)
                    ? read(name).filter(one -> one.owner().table().equals(id))
                    : Optional.empty();
            if (table.isPresent()) {
                return Optional.of(remember(requireOwned(name, table)));
            }
        }
        if (!listings.hasAny(settings.housekeeping(), Rebuilder.PREFIX)) {
            return Optional.empty();
        }
        Optional<MirrorTable> recovered = rebuilder.recover(id);
        recovered.ifPresent(table -> listings.created(table.name()));
        return recovered.map(this::remember);
    }

    // The metastore answers in a fraction of the time.
    private Optional<MirrorTable> read(HiveName name) throws StoreException {
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        if (warehouse == null) {
            return MirrorTable.read(hive, name);
        }
        try {
            return MirrorTable.of(name, warehouse.metastore().table(name).getParameters());
        } catch (IOException e) {
            throw DirectWriteFailure.of(name, e);
        }
    }

    // A table is made under no other name than its first, which every writer knows.
    public void create(
            Progress life, List<TableDefinition> definitions, NameHistory lineage, List<Progress> predecessors)
            throws StoreException {
        TableId id = life.table();
        HiveName name = aside(id);
        boolean hidden = name.hasHiddenFolder()
                || HiveName.of(lineage.route().target().table()).hasHiddenFolder();
        Optional<MirrorTable> replaced = firstOf(predecessors);
        if (lineage.shows(id)) {
            PublicName shown = publicName(lineage);
            // Its progress is missing where the housekeeping database was lost.
            replaced = replaced.or(() -> Optional.ofNullable(shown.holder()));
            name = shown.holder() == null
                            && !hidden
                            && lineage.route().equals(id.first().route())
                    ? shown.name()
                    : name;
        }
        if (lineage.lives().size() > 1 && !name.equals(aside(id))) {
            StaleWriters.await(hive, name);
        }
        ZoneId zone = replaced.map(
                        table -> settings.zones().following(table.owner().zone()))
                .orElse(settings.zone());
        // A new copy keeps the names that queries of the old one rely on.
        ColumnNaming spelling = replaced.map(MirrorTable::layout)
                .filter(layout -> !layout.meets(ColumnNaming.COMPACTABLE))
                .map(MirrorLayout::spelling)
                .orElse(ColumnNaming.COMPACTABLE);
        remember(maker.create(
                name,
                new Ownership(settings.flow(), id, life.naming(), zone, hidden),
                Reshaper.withWorkingNames(hive, MirrorLayout.of(definitions).spelled(spelling))));
    }

    private Optional<MirrorTable> firstOf(List<Progress> predecessors) throws StoreException {
        for (Progress earlier : predecessors) {
            Optional<MirrorTable> table = find(earlier);
            if (table.isPresent()) {
                return table;
            }
        }
        return Optional.empty();
    }

    /** As {@link io.hivesync.store.MirrorStore#arrange}. */
    public boolean arrange(NameHistory lineage) throws StoreException {
        if (isInPlace(lineage)) {
            return true;
        }
        PublicName shown = publicName(lineage);
        MirrorTable holder = shown.holder();
        if (holder != null
                && lineage.isOlderThan(
                        holder.owner().table(), holder.owner().naming().since())) {
            return false;
        }
        Progress current = lineage.current().orElse(null);
        MirrorTable successor = null;
        if (current != null) {
            forget(current.table());
            successor = holder != null && lineage.shows(holder.owner().table())
                    ? remember(holder)
                    : find(current).orElse(null);
            if (successor == null
                    || successor
                            .owner()
                            .naming()
                            .since()
                            .isAfter(current.naming().since())) {
                return false;
            }
            if (shown.name().hasHiddenFolder() && !successor.owner().ownFolder()) {
                successor = rebuilder.rebuild(successor, successor.owner().inOwnFolder());
            }
            hive.ddl().createDatabaseIfAbsent(shown.name().database());
        }
        if (holder != null && !lineage.shows(holder.owner().table())) {
            move(holder, aside(holder.owner().table()));
        }
        if (current != null && successor != null) {
            MirrorTable moved = move(successor, shown.name());
            if (!moved.owner().naming().equals(current.naming())) {
                remember(moved.mark(hive, moved.owner().named(current.naming()).toProperties()));
            }
        }
        return true;
    }

    // The usual case: the name has had one life, which was found or made under it.
    private boolean isInPlace(NameHistory lineage) {
        HiveName name = HiveName.of(lineage.route().target().table());
        return lineage.lives().size() == 1
                && lineage.current()
                        .flatMap(life -> known(life.table())
                                .filter(table -> table.name().equals(name)
                                        && table.owner().naming().equals(life.naming())))
                        .isPresent();
    }

    private MirrorTable move(MirrorTable table, HiveName to) throws StoreException {
        if (!table.name().equals(to)) {
            forget(table.owner().table());
            try {
                hive.ddl().renameWhenUnread(table.name(), to);
            } finally {
                listings.forget();
            }
        }
        return remember(new MirrorTable(to, table.owner(), table.layout(), table.next(), table.marks()));
    }

    /** Drops these lives where they stand aside. */
    public void discard(Set<TableId> tables) throws StoreException {
        Set<String> existing = hive.ddl().tablesIn(settings.housekeeping());
        for (TableId id : tables) {
            forget(id);
            if (existing.contains(aside(id).table())) {
                hive.ddl()
                        .drop(requireOwned(aside(id), MirrorTable.read(hive, aside(id)))
                                .name());
            }
        }
    }

    private HiveName aside(TableId id) {
        return HiveName.aside(settings.housekeeping(), id);
    }

    private PublicName publicName(NameHistory lineage) throws StoreException {
        HiveName plain = HiveName.of(lineage.route().target().table());
        HiveName suffixed = HiveName.suffixed(lineage.source(), lineage.route());

        HiveName name = listings.has(suffixed) ? suffixed : plain;
        if (!listings.has(name)) {
            return new PublicName(name, null);
        }
        Optional<MirrorTable> found = read(name);
        if (lineage.current().isEmpty()
                && found.filter(table -> table.owner().flow().equals(settings.flow()))
                        .isEmpty()) {
            // The name is no longer wanted, so it does not matter who has it.
            return new PublicName(name, null);
        }
        MirrorTable holder = requireOwned(name, found);
        Ownership owner = holder.owner();
        if (lineage.shows(owner.table())
                || (owner.naming().route().equals(lineage.route())
                        && owner.table().source().equals(lineage.source()))) {
            return new PublicName(name, holder);
        }
        if (name.equals(suffixed)) {
            throw StoreException.permanent(
                    "The Hive table " + name + " mirrors " + owner.naming().name()
                            + ", so it is left alone. Rename or drop it, or give the source table another target in Table Rules.");
        }
        return new PublicName(suffixed, null);
    }

    private MirrorTable requireOwned(HiveName name, Optional<MirrorTable> found) throws StoreException {
        return MirrorTable.requireOwned(name, found, settings.flow());
    }
}
