package io.hivesync.hive.leftover;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.Erasure;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.log.LogColumns;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Column;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What one table has of some excluded columns. */
final class Finding {
    final UserTable table;
    /** The source's names of the columns that it has or has had. */
    final Set<String> columns = new TreeSet<>();
    /** The columns by which its files are arranged, and which therefore no statement can clear. */
    final Set<String> arranging = new TreeSet<>();
    /** Each erasure, with the source tables whose rows it is for. It has none if it is for all rows. */
    final Map<Erasure, List<String>> erasures = new LinkedHashMap<>();
    /** Whether the sink has yet to take one of the columns out of the table's shape. */
    boolean early;

    private Finding(UserTable table) {
        this.table = table;
    }

    /** Returns nothing if the table has gone, or is not the flow's. */
    static Optional<Finding> in(
            HiveSession hive, String flow, MadeTable made, Map<MadeTable.Origin, List<String>> excluded)
            throws StoreException {
        Finding finding;
        try {
            finding = new Finding(UserTable.describe(hive, made.name()));
        } catch (StoreException e) {
            if (HiveFault.of(e).kind() == HiveFault.Kind.MISSING) {
                return Optional.empty();
            }
            throw e;
        }
        String owner = new TableProperties(made.name(), finding.table.properties()).get(TableProperties.FLOW);
        if (!owner.equals(made.kind() == MadeTable.Kind.DROPPED_SHARDS ? "" : flow)) {
            return Optional.empty();
        }
        switch (made.kind()) {
            case SET_ASIDE, MIRROR -> {
                Optional<MirrorTable> mirror = MirrorTable.of(made.name(), finding.table.properties())
                        .filter(table -> made.origins().stream()
                                .anyMatch(origin -> origin.table()
                                        .equals(table.owner().naming().name())));
                List<String> names = excluded.values().stream()
                        .flatMap(List::stream)
                        .distinct()
                        .toList();
                mirror.ifPresent(table -> finding.searchMirror(made, table, names));
                finding.early |= mirror.isEmpty();
            }
            case SHARDS ->
                excluded.forEach((origin, names) -> finding.searchShard(origin, lackedByAll(names, excluded)));
            case DROPPED_SHARDS -> excluded.forEach(finding::searchShard);
            case LOG -> {
                Set<String> fed = made.origins().stream()
                        .filter(MadeTable.Origin::fed)
                        .map(MadeTable.Origin::label)
                        .collect(Collectors.toSet());
                LogColumns.of(finding.table, flow, fed)
                        .ifPresent(log -> excluded.forEach((origin, names) -> finding.searchLog(log, origin, names)));
            }
        }
        return Optional.of(finding);
    }

    /** A mirror's own columns are left to the sink, which empties one when a copy without it is complete. */
    private void searchMirror(MadeTable made, MirrorTable mirror, List<String> names) {
        MirrorLayout layout = mirror.layout();
        Set<TableColumn> found = new HashSet<>();
        Set<String> rescued = new HashSet<>();
        Set<String> kept = new HashSet<>();
        boolean ofKey = false;
        for (MirrorLayout.Slot slot : layout.slots()) {
            Column column = slot.column();
            String name = column == null
                    ? null
                    : names.stream()
                            .filter(one -> Names.areOfOneColumn(one, column.name()))
                            .findFirst()
                            .orElse(null);
            if (column == null || name == null) {
                kept.add(slot.name());
                continue;
            }
            columns.add(name);
            if (!made.isSetAside() && !slot.isDropped()) {
                early = true;
                continue;
            }
            boolean inKey = layout.table().keyColumns().contains(column);
            if ((inKey && !table.buckets().isEmpty())
                    || layout.partitions().stream().anyMatch(partition -> partition.column() == column.id())) {
                arranging.add(name);
            }
            ofKey |= inKey;
            table.find(slot.name()).ifPresent(found::add);
            rescued.add(slot.name());
            Erasure.spellingsOf(column.name()).map(HiveColumn::name).forEach(rescued::add);
        }
        rescued.removeAll(kept);
        early |= !made.isSetAside() && mirror.isUnderWay();
        if (!found.isEmpty()) {
            erasures.put(
                    new Erasure(
                            found,
                            rescued,
                            ofKey && table.has(MirrorLayout.KEY) ? Map.of(MirrorLayout.KEY, "''") : Map.of()),
                    List.of());
        }
    }

    // Shards share their columns by name, so a column stays while any of them may have it.
    private static List<String> lackedByAll(List<String> names, Map<MadeTable.Origin, List<String>> excluded) {
        return names.stream()
                .filter(name -> excluded.entrySet().stream()
                        .allMatch(shard ->
                                !shard.getKey().fed() || shard.getValue().contains(name)))
                .toList();
    }

    private void searchShard(MadeTable.Origin origin, List<String> names) {
        Set<TableColumn> found = new HashSet<>();
        for (String name : names) {
            Erasure.spellingsOf(name)
                    .flatMap(column -> table.find(column.name()).stream())
                    .filter(column -> !column.partitions())
                    .forEach(column -> {
                        columns.add(name);
                        found.add(column);
                    });
        }
        add(origin, new Erasure(found, found.stream().map(TableColumn::name).collect(Collectors.toSet()), Map.of()));
    }

    private void searchLog(LogColumns log, MadeTable.Origin origin, List<String> names) {
        for (String name : names) {
            boolean written = log.stillGets(origin.label(), name);
            early |= written;
            if (written || !log.find(origin.label(), List.of(name)).columns().isEmpty()) {
                columns.add(name);
            }
        }
        add(origin, log.find(origin.label(), names));
    }

    private void add(MadeTable.Origin origin, Erasure erasure) {
        if (!erasure.columns().isEmpty()) {
            erasures.computeIfAbsent(erasure, any -> new ArrayList<>()).add(origin.label());
        }
    }
}
