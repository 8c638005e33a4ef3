package io.hivesync.hive.log;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Marks a partition of a change log as complete.
 *
 * @param warehouse null to have HiveServer2 make the file
 */
record PartitionCommit(HiveSession hive, @Nullable Warehouse warehouse) {
    private static final String SUCCESS = "_SUCCESS";

    /** Puts a _SUCCESS file in it, where the table is external. It returns nothing if Hive has no such partition. */
    Optional<ClosedPartition> commit(UserTable table, OpenPartitions.Partition partition) throws StoreException {
        Map<String, String> values = new LinkedHashMap<>();
        for (CommitTimeColumn clock : CommitTimeColumn.values()) {
            if (table.find(clock.hiveName()).filter(TableColumn::partitions).isPresent()) {
                values.put(
                        clock.hiveName(), clock.valueIn(table, partition.start().atZone(LogOwnership.hoursOf(table))));
            }
        }
        String named = table.name().quoted() + " " + clauseOf(values);
        if (values.isEmpty() || hive.query("SHOW PARTITIONS " + named).isEmpty()) {
            return Optional.empty();
        }
        String location = hive.query("DESCRIBE FORMATTED " + named).stream()
                .filter(row -> row.get(0).strip().equals("Location:"))
                .map(row -> row.get(1).strip())
                .findFirst()
                .orElseThrow(() -> StoreException.retryable("Hive shows no location for " + named + "."));
        if ("true".equalsIgnoreCase(table.properties().get("EXTERNAL"))) {
            touch(table.name(), location + "/" + SUCCESS);
        }
        return Optional.of(new ClosedPartition(table.name(), values, location, partition.end()));
    }

    static String clauseOf(Map<String, String> values) {
        return "PARTITION ("
                + HiveQl.list(values.entrySet(), value -> value.getKey() + "=" + HiveQl.literal(value.getValue()))
                + ")";
    }

    private void touch(HiveName table, String file) throws StoreException {
        if (warehouse != null) {
            try {
                Path path = new Path(file);
                warehouse.site().fileSystem(path).create(path, true).close();
                return;
            } catch (IOException e) {
                throw DirectWriteFailure.of(table, e);
            }
        }
        String remedy = " Set a Direct Write Service, through which NiFi makes it.";
        // The command has no way to quote, and takes some characters for wildcards.
        if (!file.matches("[\\w:/.=@+-]+")) {
            throw StoreException.retryable("Hive's dfs command cannot name " + file + "." + remedy);
        }
        try {
            hive.execute("dfs -touchz " + file);
        } catch (StoreException e) {
            throw StoreException.retryable(
                    "Hive's dfs command cannot make " + file + ": " + e.getMessage() + "." + remedy);
        }
    }
}
