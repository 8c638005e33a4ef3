package io.hivesync.hive.acid;

import com.google.common.collect.Lists;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Withdraws the statistics that a write is about to make wrong. Hive would answer COUNT(*) from them.
 *
 * <p>A metastore with transactional statistics distrusts an ANALYZE that cannot see the write id which the table last got. So a table
 * gets one that lies far ahead. That covers an ANALYZE beside any of the next writes, which then need no ALTER and cause no event.
 */
final class TableStatistics {
    // The sizes go too, so that Hive measures the files and takes no large table for a small one.
    private static final Set<String> OUTDATED = Set.of(
            StatsSetupConst.COLUMN_STATS_ACCURATE,
            StatsSetupConst.ROW_COUNT,
            StatsSetupConst.RAW_DATA_SIZE,
            StatsSetupConst.TOTAL_SIZE,
            StatsSetupConst.NUM_FILES);

    private static final long AHEAD = 10_000;

    // No more writes than this begin and end while one is open.
    private static final long LEAST_AHEAD = 1_000;

    private TableStatistics() {}

    static void withdraw(Metastore metastore, HiveName name, long writeId) throws IOException {
        Table table = metastore.table(name);
        boolean changed = table.getParameters().keySet().removeAll(OUTDATED);
        // Hive 4 sends this field, and so does HDP's Hive 3, which refuses the older request.
        if (table.isSetWriteId()) {
            if (changed || table.getWriteId() < writeId + LEAST_AHEAD) {
                table.setWriteId(writeId + AHEAD);
                AlterTableRequest request = Metastore.alterRequest(name, table);
                request.setWriteId(writeId);
                request.setValidWriteIdList(upTo(name, writeId));
                metastore.ask(client -> client.alter_table_req(request));
            }
        } else if (changed) {
            metastore.ask(Metastore.alteration(name, table));
        }
    }

    /** Withdraws the statistics of the partitions with these names. */
    static void withdraw(Metastore metastore, HiveName name, List<String> partitions, long writeId) throws IOException {
        for (List<String> some : Lists.partition(partitions, Partitions.PER_REQUEST)) {
            List<Partition> altered = new ArrayList<>();
            for (Partition partition : Partitions.named(metastore, name, some)) {
                if (partition.getParameters().keySet().removeAll(OUTDATED)
                        || (partition.isSetWriteId() && partition.getWriteId() < writeId + LEAST_AHEAD)) {
                    altered.add(partition);
                }
            }
            if (altered.stream().anyMatch(Partition::isSetWriteId)) {
                altered.forEach(partition -> partition.setWriteId(writeId + AHEAD));
                AlterPartitionsRequest request = new AlterPartitionsRequest(name.database(), name.table(), altered);
                request.setEnvironmentContext(Metastore.withoutNewStatistics());
                request.setWriteId(writeId + AHEAD);
                request.setValidWriteIdList(upTo(name, writeId));
                metastore.ask(client -> client.alter_partitions_req(request));
            } else if (!altered.isEmpty()) {
                metastore.tell(client -> client.alter_partitions_with_environment_context(
                        name.database(), name.table(), altered, Metastore.withoutNewStatistics()));
            }
        }
    }

    // The metastore demands a snapshot, though none can make withdrawn statistics valid.
    private static String upTo(HiveName table, long writeId) {
        return new ValidReaderWriteIdList(table.toString(), new long[0], new BitSet(), writeId).writeToString();
    }
}
