package io.hivesync.hive.compaction;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.ShowCompactRequest;

/** Reaches the compactor through the metastore, for a processor that has no connection to HiveServer2. */
record MetastoreCompactor(Metastore metastore) implements Compactor {
    @Override
    public List<Entry> list() throws StoreException {
        return ask(client -> client.show_compact(new ShowCompactRequest())).getCompacts().stream()
                .map(row -> new Entry(
                        new TablePartition(
                                new HiveName(row.getDbname(), row.getTablename()),
                                Objects.toString(row.getPartitionname(), "")),
                        row.getId(),
                        row.getType() == CompactionType.MAJOR,
                        row.getState(),
                        Objects.toString(row.getErrorMessage(), "")))
                .toList();
    }

    @Override
    public boolean isForbidden(HiveName table) throws StoreException {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(ask(Metastore.tableQuery(table)).getParameters());
        Optional.ofNullable(ask(client -> client.get_database(table.database())).getParameters())
                .ifPresent(properties::putAll);
        return Boolean.parseBoolean(properties.get(NO_AUTO_COMPACTION));
    }

    @Override
    public void request(DeltaCount count) throws StoreException {
        TablePartition place = count.place();
        HiveName table = place.table();
        CompactionType type = count.outgrewBase() ? CompactionType.MAJOR : CompactionType.MINOR;
        CompactionRequest request = new CompactionRequest(table.database(), table.table(), type);
        request.setPartitionname(place.partition().isEmpty() ? null : place.partition());
        ask(client -> client.compact2(request));
    }

    private <T> T ask(Metastore.Query<T> query) throws StoreException {
        try {
            return metastore.ask(query);
        } catch (IOException e) {
            throw StoreException.retryable(String.valueOf(e.getMessage()));
        }
    }
}
