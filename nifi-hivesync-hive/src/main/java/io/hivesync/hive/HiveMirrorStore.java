package io.hivesync.hive;

import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.adopt.ExistingMirror;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableNameCache;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.Stager;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.ledger.Whereabouts;
import io.hivesync.hive.ledger.Zones;
import io.hivesync.hive.schema.Rebuilder;
import io.hivesync.hive.schema.Reshaper;
import io.hivesync.hive.schema.TableDirectory;
import io.hivesync.hive.schema.TableMaker;
import io.hivesync.hive.write.DirectPath;
import io.hivesync.hive.write.HandRows;
import io.hivesync.hive.write.RowPath;
import io.hivesync.hive.write.ShardTable;
import io.hivesync.hive.write.SqlPath;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.SharedTable;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A flow's tables in Hive. They are made, reshaped and moved by HiveQL, whichever path their rows take. */
public final class HiveMirrorStore implements MirrorStore {
    private final HiveSession hive;
    private final int longestLiteral;
    private final Zones zones;
    private final TableNameCache listings;
    private final TableDirectory directory;
    private final Reshaper reshaper;
    private final TombstoneTable tombstones;
    private final ProgressTable progress;
    private final Compactions compactions;
    private final RowPath path;
    private final Whereabouts whereabouts;
    private final ExistingMirror.Tools existingTools;
    private final Map<HiveName, ExistingMirror> existing = new ConcurrentHashMap<>();
    private final ShardTable.Tools shardTools;
    private final Map<HiveName, ShardTable> shards = new ConcurrentHashMap<>();

    private HiveMirrorStore(HiveSession hive, SinkSettings settings, Consumer<String> warnings) throws StoreException {
        this.hive = hive;
        this.longestLiteral = hive.longestLiteral();
        this.zones = settings.zones();
        this.listings = new TableNameCache(hive);
        TableMaker maker = new TableMaker(hive, listings, settings.housekeeping());
        Rebuilder rebuilder = new Rebuilder(hive, maker, settings.housekeeping());
        this.directory = new TableDirectory(hive, listings, settings, maker, rebuilder);
        this.whereabouts =
                new Whereabouts(settings, table -> directory.known(table).map(MirrorTable::name), this::zoneOf);
        this.reshaper = new Reshaper(hive, rebuilder);
        this.compactions = new Compactions(hive, warnings);
        StagingDirectory staging = settings.staging();
        Stager stager = staging == null ? null : new Stager(hive, staging, settings.housekeeping());
        this.tombstones = new TombstoneTable(hive, settings.housekeeping(), longestLiteral, stager);
        this.progress = new ProgressTable(hive, settings.housekeeping(), settings.flow());
        RowPath sql = new SqlPath(hive, tombstones, progress, longestLiteral, stager, compactions);
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        if (warehouse == null && settings.warehouse() != null) {
            warnings.accept(
                    "Direct writes need Hive 3 or later, so all tables go by the SQL path. Unset Direct Write Service.");
        }
        this.path =
                warehouse == null ? sql : new DirectPath(warehouse, hive, settings, sql, compactions::saw, warnings);
        this.existingTools = new ExistingMirror.Tools(
                hive,
                settings,
                tombstones,
                longestLiteral,
                compactions,
                fact -> path.record(new ProgressTable.Entry(List.of(), List.of(fact))));
        this.shardTools = new ShardTable.Tools(hive, settings, maker, rebuilder, reshaper, path);
    }

    /** Makes the housekeeping tables where they are missing. */
    public static HiveMirrorStore open(HiveSession hive, SinkSettings settings, Consumer<String> warnings)
            throws StoreException {
        HiveMirrorStore store = new HiveMirrorStore(hive, settings, warnings);
        store.tombstones.createIfAbsent();
        store.progress.createIfAbsent();
        return store;
    }

    Compactions compactions() {
        return compactions;
    }

    @Override
    public synchronized List<Progress> loadProgress() throws StoreException {
        listings.forget();
        return path.loadProgress();
    }

    @Override
    public void record(List<Progress> reached) throws StoreException {
        path.record(new ProgressTable.Entry(reached, whereabouts.of(reached)));
        compactions.wrote(progress.name());
    }

    @Override
    public boolean exists(Progress life) throws StoreException {
        return directory.find(life).isPresent();
    }

    @Override
    public void create(
            Progress life, List<TableDefinition> definitions, NameHistory lineage, List<Progress> predecessors)
            throws StoreException {
        directory.create(life, definitions, lineage, predecessors);
    }

    @Override
    public void reshape(TableId table, List<TableDefinition> definitions) throws StoreException {
        onTable(table, target -> directory.remember(reshaper.follow(target, definitions)));
    }

    @Override
    public boolean arrange(NameHistory lineage) throws StoreException {
        boolean arranged = directory.arrange(lineage);
        List<Progress> moved = whereabouts.moved(lineage.lives());
        if (!moved.isEmpty()) {
            record(moved);
        }
        return arranged;
    }

    @Override
    public void write(List<Tombstone> added) throws StoreException {
        tombstones.write(added);
    }

    @Override
    public void announce(Collection<MergePlan> plans) throws StoreException {
        path.announce(plans);
    }

    @Override
    public void merge(MergePlan plan) throws StoreException {
        onTable(plan.table(), target -> {
            if (path.merge(target, List.of(plan))) {
                new HandRows(hive, target)
                        .removeReplaced(target.layout().key().stream()
                                .map(MirrorLayout.Slot::name)
                                .toList());
            }
        });
    }

    @Override
    public Set<TableId> mergeTogether(List<MergePlan> plans) {
        List<RowPath.Merge> merges = new ArrayList<>();
        for (MergePlan plan : plans) {
            directory
                    .known(plan.table())
                    .filter(table -> table.hasAll(plan.definitions()))
                    .ifPresent(table -> merges.add(new RowPath.Merge(table, plan)));
        }
        return path.mergeTogether(merges);
    }

    @Override
    public void purge(TableId table, Sequence floor) throws StoreException {
        onTable(table, target -> {
            target.requireUnchanged(hive);
            hive.write(
                    "DELETE FROM " + target.name().quoted() + " WHERE "
                            + RowSequences.of(target).orOldest(HiveQl.identifier(MirrorLayout.SEQUENCE)) + " < "
                            + HiveQl.literal(floor.toString()),
                    target.layout().writeSettings());
            target.requireWritten(hive);
        });
    }

    @Override
    public boolean awaitsConversion(TableId table) {
        return zones.converts()
                && zoneOf(table).filter(zones::disagreesWith).isPresent()
                && (table.target().ownsTable() || standing(table.target()).canTake(zones.wanted()));
    }

    private Optional<ZoneId> zoneOf(TableId life) {
        return life.target().ownsTable()
                ? directory
                        .known(life)
                        .filter(table -> Zones.hasTimestamps(table.layout().table()))
                        .map(table -> table.owner().zone())
                : standing(life.target()).zone();
    }

    @Override
    public SharedTable standing(Target target) {
        if (target.shards()) {
            return shards.computeIfAbsent(HiveName.of(target.table()), name -> new ShardTable(shardTools, name));
        }
        return existing.computeIfAbsent(HiveName.of(target.table()), name -> new ExistingMirror(existingTools, name));
    }

    @Override
    public void dropAside(Set<TableId> tables) throws StoreException {
        directory.discard(tables);
    }

    @Override
    public void discard(Set<TableId> tables) throws StoreException {
        tombstones.discard(tables);
        whereabouts.forget(tables);
        progress.condense(tables, longestLiteral);
    }

    @Override
    public Set<String> sweep() throws StoreException {
        progress.condense(Set.of(), longestLiteral);
        return tombstones.sweep();
    }

    /** The Hive table that holds this life now, where it is known. */
    public Optional<HiveName> nameOf(TableId table) {
        return whereabouts.of(table);
    }

    private interface TableWork {
        void run(MirrorTable target) throws StoreException;
    }

    private void onTable(TableId table, TableWork work) throws StoreException {
        try {
            work.run(directory.known(table).orElseThrow(() -> StoreException.retryable("Its Hive table has gone.")));
        } catch (StoreException e) {
            // A statement may have been refused only because another writer had changed the table.
            Optional<MirrorTable> known = directory.known(table);
            directory.forget(table);
            if (e.isPermanent() && known.isPresent()) {
                known.get().requireUnchanged(hive);
            }
            throw e;
        }
    }
}
