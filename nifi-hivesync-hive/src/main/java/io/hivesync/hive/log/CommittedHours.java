package io.hivesync.hive.log;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A second table over the files of a Parquet log, which lists a partition only once that is committed. Flink reads each partition
 * once, as soon as the metastore has it, and the log itself has one from its first row on.
 */
final class CommittedHours {
    private static final String OF_LOG = "hivesync.committed.hours.of";

    private final HiveSession hive;
    private final Consumer<String> warnings;
    private final Set<HiveName> logsWithTable = ConcurrentHashMap.newKeySet();

    CommittedHours(HiveSession hive, Consumer<String> warnings) {
        this.hive = hive;
        this.warnings = warnings;
    }

    private interface Step {
        void run() throws StoreException;
    }

    /** A site may refuse this table, and the log must go on without it. */
    private void unlessRefused(LogTable log, Step step) throws StoreException {
        try {
            step.run();
            logsWithTable.add(log.name());
        } catch (StoreException e) {
            if (!e.isPermanent()) {
                throw e;
            }
            warnings.accept("Cannot keep " + nameOf(log) + ", which only Flink's streams need: " + e.getMessage());
        }
    }

    private static HiveName nameOf(LogTable log) {
        return log.nameOfCompanion("_committed");
    }

    Optional<HiveName> tableOf(LogTable log) {
        return logsWithTable.contains(log.name()) ? Optional.of(nameOf(log)) : Optional.empty();
    }

    /** Creates the table, or gives it the log's columns. */
    void follow(LogTable log) throws StoreException {
        unlessRefused(log, () -> ensure(log));
    }

    private void ensure(LogTable log) throws StoreException {
        HiveName name = nameOf(log);
        if (hive.ddl().exists(name)) {
            UserTable table = UserTable.describe(hive, name);
            if (!log.name().toString().equals(table.properties().get(OF_LOG))) {
                throw StoreException.permanent("Another table has that name. Rename it.");
            }
            if (table.location().equals(log.table().location())) {
                if (!table.columns().equals(log.table().columns())) {
                    hive.alter(
                            name,
                            "ALTER TABLE " + name.quoted() + " REPLACE COLUMNS " + columnsOf(log, false) + " CASCADE");
                }
                return;
            }
            hive.ddl().drop(name);
        }
        // The metastore would otherwise add each folder that it finds, and a DROP would delete the log's files.
        Map<String, String> properties =
                Map.of(OF_LOG, log.name().toString(), "discover.partitions", "false", "external.table.purge", "false");
        hive.execute("CREATE EXTERNAL TABLE IF NOT EXISTS " + name.quoted() + " " + columnsOf(log, false)
                + " PARTITIONED BY "
                + columnsOf(log, true) + " STORED AS PARQUET LOCATION "
                + HiveQl.literal(log.table().location()) + " "
                + HiveQl.properties(properties));
    }

    private static String columnsOf(LogTable log, boolean ofPartitions) {
        return "(" + log.table().definitions(ofPartitions) + ")";
    }

    /** Lists the log's partitions up to this one, and none that the log has lost. */
    void commit(LogTable log, ClosedPartition partition) throws StoreException {
        unlessRefused(log, () -> {
            ensure(log);
            String table = nameOf(log).quoted();
            Set<String> ofLog = new TreeSet<>(
                    hive.firstColumn("SHOW PARTITIONS " + log.name().quoted()));
            Set<String> listed = new TreeSet<>(hive.firstColumn("SHOW PARTITIONS " + table));
            List<String> due = Sets.difference(ofLog, listed).stream()
                    .filter(name -> name.compareTo(partition.name()) <= 0)
                    .toList();
            if (!due.isEmpty()) {
                hive.execute("ALTER TABLE " + table + " ADD IF NOT EXISTS "
                        + due.stream().map(CommittedHours::clauseOf).collect(joining(" ")));
            }
            Set<String> gone = Sets.difference(listed, ofLog);
            if (!gone.isEmpty()) {
                hive.alter(
                        nameOf(log),
                        "ALTER TABLE " + table + " DROP IF EXISTS " + HiveQl.list(gone, CommittedHours::clauseOf));
            }
        });
    }

    private static String clauseOf(String partition) {
        return PartitionCommit.clauseOf(
                Splitter.on('/').withKeyValueSeparator('=').split(partition));
    }
}
