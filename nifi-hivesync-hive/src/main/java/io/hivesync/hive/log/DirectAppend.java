package io.hivesync.hive.log;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.KeySearch;
import io.hivesync.hive.acid.Partitions;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableReader;
import io.hivesync.hive.acid.TableWriter;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.model.HiveTimes;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Appends rows to an ACID log as files. Under the table's lock it looks for them in their partitions, and writes the others. */
public record DirectAppend(Warehouse warehouse, WriteFence fence, BooleanSupplier cancelled) {
    boolean holdsAll(LogTable log, List<LogRow> rows) throws IOException, StoreException {
        try (AcidTransaction transaction = warehouse.begin(log.name(), TableAccess.READ, cancelled)) {
            boolean all = missing(transaction, log, tableOf(log), rows).isEmpty();
            transaction.commit();
            return all;
        }
    }

    /** Returns true, so that a caller can tell an append from one that was left to SQL. */
    boolean append(LogTable log, List<LogRow> rows) throws IOException, StoreException {
        for (List<LogRow> some : log.byHours(rows, TableWriter.MOST_PARTITIONS)) {
            write(log, some);
        }
        return true;
    }

    private void write(LogTable log, List<LogRow> rows) throws IOException, StoreException {
        try (AcidTransaction transaction = warehouse.begin(log.name(), TableAccess.CHANGE, cancelled)) {
            fence.revoke(log.name(), true);
            AcidTable table = tableOf(log);
            LogValues values = new LogValues(log, rows, HiveTimes::fits);
            int stored = table.row().getChildren().size();
            try (TableWriter writer = new TableWriter(transaction, table)) {
                Map<List<String>, List<LogRow>> missing = missing(transaction, log, table, rows);
                for (List<String> partition : missing.keySet()) {
                    for (LogRow row : missing.get(partition)) {
                        writer.insert(partition, values.of(row).values().subList(0, stored));
                    }
                }
                writer.finish();
                transaction.commit();
            }
        }
    }

    private AcidTable tableOf(LogTable log) throws IOException, StoreException {
        AcidTable table = warehouse.table(log.name());
        if (table.description().getSd().getNumBuckets() > 1) {
            throw new UnfitTable("has been given buckets by hand");
        }
        List<String> found = Stream.concat(
                        table.description().getSd().getCols().stream(), table.description().getPartitionKeys().stream())
                .map(column -> column.getName() + " " + column.getType())
                .toList();
        if (!found.equals(log.table().columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList())
                || !log.owner().areIn(table.properties())) {
            throw HiveFault.changedByAnotherWriter(log.name());
        }
        return table;
    }

    /** Returns the rows that the log lacks, by the values of their partition. */
    private Map<List<String>, List<LogRow>> missing(
            AcidTransaction transaction, LogTable log, AcidTable table, List<LogRow> rows) throws IOException {

        Map<List<String>, List<LogRow>> missing = new LinkedHashMap<>();
        Map<ZonedDateTime, List<LogRow>> byHour = rows.stream().collect(Collectors.groupingBy(log::hourOf));
        for (ZonedDateTime hour : byHour.keySet()) {
            List<String> values = List.of(CommitTimeColumn.DT.textOf(hour), CommitTimeColumn.HR.textOf(hour));
            List<LogRow> absent = absent(transaction, table, values, byHour.get(hour));
            if (!absent.isEmpty()) {
                missing.put(values, absent);
            }
        }
        return missing;
    }

    private List<LogRow> absent(AcidTransaction transaction, AcidTable table, List<String> partition, List<LogRow> rows)
            throws IOException {
        List<Integer> identity = OwnColumn.IDENTITY.stream()
                .map(own -> table.row().getFieldNames().indexOf(own.hiveName()))
                .toList();
        KeySearch keys = new KeySearch(rows.size(), identity, (index, part) -> {
            LogRow row = rows.get(index);
            return KeySearch.text(
                    switch (OwnColumn.IDENTITY.get(part)) {
                        case SEQ -> row.sequence().toString();
                        case KEY -> row.key();
                        default -> row.generation().origin();
                    });
        });
        AcidTable folder = table.in(Partitions.obtain(table, partition).getSd().getLocation());
        BitSet present = new BitSet();
        try (TableReader reader = new TableReader(transaction, folder, "", identity)) {
            reader.find(keys, any -> true).forEach(hit -> present.set(hit.key()));
        }
        return IntStream.range(0, rows.size())
                .filter(index -> !present.get(index))
                .mapToObj(rows::get)
                .toList();
    }
}
