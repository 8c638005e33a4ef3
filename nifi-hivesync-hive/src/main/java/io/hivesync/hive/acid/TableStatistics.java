package io.hivesync.hive.acid;

import com.google.common.collect.Lists;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** Withdraws the statistics that a write is about to make wrong. Hive would answer COUNT(*) from them. */
final class TableStatistics {
    // The sizes go too, so that Hive measures the files and takes no large table for a small one.
    private static final Set<String> OUTDATED = Set.of(
            StatsSetupConst.COLUMN_STATS_ACCURATE,
            StatsSetupConst.ROW_COUNT,
            StatsSetupConst.RAW_DATA_SIZE,
            StatsSetupConst.TOTAL_SIZE,
            StatsSetupConst.NUM_FILES);

    private TableStatistics() {}

    /**
     * Hive 4 is told of every write id, for only then does it distrust an ANALYZE that runs at the same time. The housekeeping
     * tables, which no query counts, are spared that request.
     */
    static void withdraw(Metastore metastore, HiveName name, long writeId, TableAccess access) throws IOException {
        Table table = metastore.table(name);
        boolean changed = table.getParameters().keySet().removeAll(OUTDATED);
        if (!changed && access == TableAccess.NOTE) {
            return;
        }
        EnvironmentContext context = withoutNewStatistics();
        if (metastore.isHive4()) {
            table.setWriteId(writeId);
            AlterTableRequest request = new AlterTableRequest(table.getDbName(), table.getTableName(), table);
            request.setEnvironmentContext(context);
            request.setWriteId(writeId);
            request.setValidWriteIdList(upTo(name, writeId));
            metastore.ask(client -> client.alter_table_req(request));
        } else if (changed) {
            metastore.tell(client -> client.alter_table_with_environment_context(
                    table.getDbName(), table.getTableName(), table, context));
        }
    }

    /** Withdraws the statistics of the partitions with these names. */
    static void withdraw(Metastore metastore, HiveName name, List<String> partitions, long writeId) throws IOException {
        for (List<String> some : Lists.partition(partitions, Partitions.PER_REQUEST)) {
            List<Partition> altered = new ArrayList<>();
            for (Partition partition : Partitions.named(metastore, name, some)) {
                if (partition.getParameters().keySet().removeAll(OUTDATED) || metastore.isHive4()) {
                    altered.add(partition);
                }
            }
            if (metastore.isHive4()) {
                altered.forEach(partition -> partition.setWriteId(writeId));
                AlterPartitionsRequest request = new AlterPartitionsRequest(name.database(), name.table(), altered);
                request.setEnvironmentContext(withoutNewStatistics());
                request.setWriteId(writeId);
                request.setValidWriteIdList(upTo(name, writeId));
                metastore.ask(client -> client.alter_partitions_req(request));
            } else if (!altered.isEmpty()) {
                metastore.tell(client -> client.alter_partitions_with_environment_context(
                        name.database(), name.table(), altered, withoutNewStatistics()));
            }
        }
    }

    private static EnvironmentContext withoutNewStatistics() {
        return new EnvironmentContext(Map.of(StatsSetupConst.DO_NOT_UPDATE_STATS, StatsSetupConst.TRUE));
    }

    // The metastore demands a snapshot, though none can make withdrawn statistics valid.
    private static String upTo(HiveName table, long writeId) {
        return new ValidReaderWriteIdList(table.toString(), new long[0], new BitSet(), writeId).writeToString();
    }
}
