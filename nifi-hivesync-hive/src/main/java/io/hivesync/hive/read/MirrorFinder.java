package io.hivesync.hive.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.hive.adopt.Adoption;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.ledger.Zones;
import io.hivesync.hive.types.ColumnNaming;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a flow's mirrors and their progress, and changes nothing. Any thread may ask. */
public final class MirrorFinder {
    private static final Duration FRESH = Duration.ofMillis(200);

    private final HiveSession hive;
    private final String flow;
    private final String housekeeping;
    private final ProgressTable table;
    private Map<TableId, Progress> progress = Map.of();
    private Instant staleAt = Instant.MIN;
    private @Nullable Map<String, String> zoneNotes;

    public MirrorFinder(HiveSession hive, String flow, String housekeeping) {
        this.hive = hive;
        this.flow = flow;
        this.housekeeping = housekeeping;
        this.table = new ProgressTable(hive, housekeeping, flow);
    }

    /** Whether the sink has applied this batch and all before it, and has removed the rows that they make needless. */
    public synchronized boolean hasApplied(TableId life, long batch) throws StoreException {
        if (!hasSeenApplied(life, batch) && Instant.now().isAfter(staleAt)) {
            load();
        }
        return hasSeenApplied(life, batch);
    }

    private boolean hasSeenApplied(TableId life, long batch) {
        Progress known = progress.get(life);
        return known != null && known.watermark().number() >= batch;
    }

    private void load() throws StoreException {
        progress = table.exists()
                ? table.load().stream().collect(Collectors.toMap(Progress::table, one -> one))
                : Map.of();
        staleAt = Instant.now().plus(FRESH);
    }

    /** What the sink had to say of the life's zone, when this was first asked of any life. */
    public synchronized Optional<String> zoneNote(TableId life) throws StoreException {
        if (zoneNotes == null) {
            zoneNotes = table.exists() ? Zones.notesIn(table.facts()) : Map.of();
        }
        return Optional.ofNullable(zoneNotes.get(life.key()));
    }

    /** Empty where Hive has no table with this life's rows and this shape's columns. */
    public Optional<MirrorQueries> find(TableId life, TableDefinition definition) throws StoreException {
        if (!life.target().ownsTable()) {
            HiveName name = HiveName.of(life.target().table());
            if (!has(name)) {
                return Optional.empty();
            }
            return life.target().existing()
                    ? adoptedRows(UserTable.describe(hive, name), flow, life, definition)
                    : MirrorTable.read(hive, name).flatMap(shards -> ofShard(shards, life, definition));
        }
        Optional<MirrorTable> own = under(List.of(life.first()), life);
        return (own.isPresent() ? own : under(laterNames(life), life))
                .flatMap(found -> rowsOf(found, life, definition, slot -> slot.id(), Column::id));
    }

    private synchronized List<Naming> laterNames(TableId life) throws StoreException {
        load();
        return progress.getOrDefault(life, Progress.none(life)).names();
    }

    private Optional<MirrorTable> under(List<Naming> names, TableId life) throws StoreException {
        for (HiveName name : HiveName.candidates(life, names, housekeeping)) {
            Optional<MirrorTable> found = has(name) ? MirrorTable.read(hive, name) : Optional.empty();
            if (found.filter(one -> one.owner().table().equals(life)).isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private static Optional<MirrorQueries> ofShard(MirrorTable shards, TableId life, TableDefinition definition) {
        List<String> names = ColumnNaming.PLAIN.namesOf(definition);
        Map<Integer, Integer> places = definition.places();
        return rowsOf(
                shards,
                life,
                definition,
                slot -> slot.column() == null ? slot.name() : slot.column().name(),
                column -> names.get(requireNonNull(places.get(column.id()))));
    }

    private static Optional<MirrorQueries> adoptedRows(
            UserTable table, String flow, TableId life, TableDefinition definition) throws StoreException {
        Optional<Adoption> adoption = Adoption.of(table, flow);
        return adoption.isEmpty()
                ? Optional.empty()
                : adoption.get()
                        .columnsFor(table, life, definition)
                        .map(columns -> new MirrorQueries(
                                table.name(),
                                life,
                                definition,
                                columns.stream()
                                        .map(own -> new MirrorQueries.Place(
                                                own.name(), own.type().name()))
                                        .toList(),
                                adoption.get().zone(),
                                false,
                                Maps.filterKeys(table.properties(), key -> key.startsWith("hivesync."))));
    }

    private static <T> Optional<MirrorQueries> rowsOf(
            MirrorTable table,
            TableId life,
            TableDefinition definition,
            Function<MirrorLayout.Slot, T> ofSlot,
            Function<Column, T> ofColumn) {
        Map<T, MirrorLayout.Slot> slots =
                table.layout().slots().stream().collect(Collectors.toMap(ofSlot, slot -> slot));
        List<MirrorQueries.Place> places = definition.columns().stream()
                .flatMap(column -> Stream.ofNullable(slots.get(ofColumn.apply(column))))
                .map(slot -> new MirrorQueries.Place(slot.name(), slot.type()))
                .toList();
        return places.size() < definition.columns().size()
                ? Optional.empty()
                : Optional.of(new MirrorQueries(
                        table.name(),
                        life,
                        definition,
                        places,
                        table.owner().zone(),
                        table.layout().hasKeyColumn(),
                        table.marks()));
    }

    private boolean has(HiveName name) throws StoreException {
        return hive.ddl().exists(name);
    }

    /** Follows a query, which finds its table by name and so may have read another. */
    public void requireSame(MirrorQueries rows) throws StoreException {
        if (!hive.properties(rows.name()).entrySet().containsAll(rows.marks().entrySet())) {
            throw StoreException.retryable(rows.name() + " was changed while it was read.");
        }
    }
}
