package io.hivesync.hive.acid;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.jspecify.annotations.Nullable;

/** One transaction's reads and writes of a locked table, by partition. A table that has none counts as one, with no values. */
public final class PartitionedTable {
    private record Part(List<String> values, TableReader reader) {}

    private final Warehouse warehouse;
    private final AcidTransaction transaction;
    private final AcidTable table;
    private final String life;
    private final List<Integer> watched;
    private final PartitionIndex.Of indexKey;
    private final Map<List<String>, PartitionIndex.Entry> entries = new LinkedHashMap<>();
    private final Map<AcidFile, Part> byFile = new HashMap<>();
    private final long lastWrite;

    /** Takes what {@link TableReader} does. */
    public PartitionedTable(
            Warehouse warehouse, AcidTransaction transaction, AcidTable table, String life, List<Integer> watched)
            throws IOException {
        this.warehouse = warehouse;
        this.transaction = transaction;
        this.table = table;
        this.life = life;
        this.watched = watched;

        this.indexKey = new PartitionIndex.Of(table.identity() + " " + life);
        this.lastWrite =
                PartitionIndex.lastWriteOf(transaction.snapshot(table.name()).writes());
        if (!isPartitioned()) {
            entries.put(List.of(), new PartitionIndex.Entry(table.folder().toString(), null));
            return;
        }
        PartitionIndex index = warehouse.cache().get(indexKey, () -> PartitionIndex.NONE);
        // A merge that fails leaves no index, since that may be why it failed.
        warehouse.cache().put(indexKey, PartitionIndex.NONE);
        if (index.holdsAt(lastWrite)) {
            entries.putAll(index.entries());
            return;
        }
        for (Partition partition : Partitions.all(warehouse.metastore(), table.name())) {
            entries.put(
                    partition.getValues(),
                    new PartitionIndex.Entry(partition.getSd().getLocation(), null));
        }
    }

    private boolean isPartitioned() {
        return table.description().getPartitionKeysSize() > 0;
    }

    /** The rows with these keys, in the order of the files. It tells how far each partition that it opens is from being compact. */
    public List<FoundRow> find(KeySearch keys, Consumer<DeltaCount> piles) throws IOException {
        List<FoundRow> hits = new ArrayList<>();
        for (Map.Entry<List<String>, PartitionIndex.Entry> partition : entries.entrySet()) {
            if (!partition.getValue().mayHold(keys)) {
                continue;
            }
            String location = partition.getValue().location();

            try (TableReader reader = new TableReader(warehouse, transaction, table.in(location), life, watched)) {
                Part part = new Part(partition.getKey(), reader);
                RowSpan group = null;
                for (FoundRow hit : reader.find(keys, any -> true)) {
                    if (!hit.group().equals(group)) {
                        group = hit.group();
                        byFile.put(group.file(), part);
                    }
                    hits.add(hit);
                }
                partition.setValue(new PartitionIndex.Entry(location, reader.ranges()));
                piles.accept(reader.pile().of(Partitions.name(table.description(), part.values())));
            }
        }
        return hits;
    }

    /**
     * Whether a row has such a value in a watched column. Only row groups are read that hold NULL there, or whose least or greatest
     * value passes the test.
     */
    public boolean hasAny(int column, Predicate<@Nullable Object> outlier) throws IOException {
        for (PartitionIndex.Entry partition : entries.values()) {
            if (partition.mayHave(column, outlier)) {
                try (TableReader reader =
                        new TableReader(warehouse, transaction, table.in(partition.location()), life, watched)) {
                    if (reader.hasAny(column, outlier)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** As {@link TableReader#read}. One file is open at a time. */
    public void read(List<FoundRow> hits, List<Integer> columns, TableReader.Visitor visitor) throws IOException {
        for (Map.Entry<Part, List<FoundRow>> some :
                hits.stream().collect(Collectors.groupingBy(this::partOf)).entrySet()) {
            try (TableReader reader = some.getKey().reader()) {
                reader.read(some.getValue(), columns, visitor);
            }
        }
    }

    /** A row's id tells it only from the others of its partition. */
    public List<String> partitionOf(FoundRow hit) {
        return isPartitioned() ? partOf(hit).values() : List.of();
    }

    private Part partOf(FoundRow hit) {
        return requireNonNull(byFile.get(hit.group().file()));
    }

    /** Announces all of the transaction's writes, which may be none, and creates the partitions that are missing. */
    public Map<List<String>, Delta> write(Set<List<String>> partitions) throws IOException {
        Partitions.createSome(
                warehouse.metastore(),
                table.description(),
                partitions.stream()
                        .filter(values -> !entries.containsKey(values))
                        .toList());
        Map<List<String>, Delta> deltas = new HashMap<>();
        long newest = lastWrite;
        for (List<String> values : partitions) {
            Delta delta = Delta.of(warehouse.metastore(), transaction, table, values);
            deltas.put(values, delta);
            entries.put(values, new PartitionIndex.Entry(delta.folder().toString(), null));
            newest = delta.writeId();
        }
        if (isPartitioned() && lastWrite >= 0 && newest <= lastWrite + 1) {
            warehouse.cache().put(indexKey, new PartitionIndex(newest, entries));
        }
        return deltas;
    }
}
