package io.hivesync.hive.compaction;

import com.google.common.cache.CacheBuilder;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;

/** Asks the metastore to merge the deltas of a partition or a table, each time that enough have been written. */
public final class CompactionRequests {
    private static final int DELTAS_WORTH_COMPACTING = 20;
    private static final int MOST_COUNTED = 10_000;
    private static final String FORBIDDING = "no_auto_compaction";

    private record Place(HiveName table, String partition) {}

    private final Metastore metastore;
    private final Map<Place, Integer> written = CacheBuilder.newBuilder()
            .maximumSize(MOST_COUNTED)
            .<Place, Integer>build()
            .asMap();

    public CompactionRequests(Metastore metastore) {
        this.metastore = metastore;
    }

    /** Takes the partition's name, which is empty for a whole table. */
    public void wrote(HiveName table, String partition, int deltas) throws IOException {
        Place place = new Place(table, partition);
        if (written.merge(place, deltas, Integer::sum) < DELTAS_WORTH_COMPACTING) {
            return;
        }
        written.remove(place);
        if (!isForbidden(table)) {
            CompactionRequest request = new CompactionRequest(table.database(), table.table(), CompactionType.MINOR);
            request.setPartitionname(partition.isEmpty() ? null : partition);
            metastore.ask(client -> client.compact2(request));
        }
    }

    // As in Hive 4, the database's word counts before the table's.
    private boolean isForbidden(HiveName table) throws IOException {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(metastore.table(table).getParameters());
        Optional.ofNullable(metastore
                        .ask(client -> client.get_database(table.database()))
                        .getParameters())
                .ifPresent(properties::putAll);
        return Boolean.parseBoolean(properties.get(FORBIDDING));
    }
}
