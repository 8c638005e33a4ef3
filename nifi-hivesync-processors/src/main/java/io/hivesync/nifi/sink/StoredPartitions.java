package io.hivesync.nifi.sink;

import io.hivesync.nifi.common.ClusterState;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.nifi.components.state.StateManager;

/** The open partitions in a processor's cluster state, so that any node can announce what another has written. */
record StoredPartitions(StateManager states) implements OpenPartitions {
    private static final String PREFIX = "open ";

    @Override
    public Set<Partition> all() throws StoreException {
        try {
            return new ClusterState(states)
                    .read().entrySet().stream()
                            .filter(entry -> entry.getKey().startsWith(PREFIX))
                            .map(entry -> {
                                String[] words = entry.getKey().split(" ", -1);
                                return new Partition(
                                        words[1], Instant.parse(words[2]), Instant.parse(entry.getValue()));
                            })
                            .collect(Collectors.toSet());
        } catch (IOException e) {
            throw StoreException.retryable(
                    "Cannot read the open partitions from NiFi's state: " + e.getMessage() + ".");
        }
    }

    @Override
    public void add(Set<Partition> partitions) throws StoreException {
        change(
                partitions,
                (state, partition) ->
                        state.put(keyOf(partition), partition.end().toString()));
    }

    @Override
    public void remove(Set<Partition> partitions) throws StoreException {
        change(partitions, (state, partition) -> state.remove(keyOf(partition)));
    }

    private static String keyOf(Partition partition) {
        return PREFIX + partition.log() + " " + partition.start();
    }

    private void change(Set<Partition> partitions, BiConsumer<Map<String, String>, Partition> change)
            throws StoreException {
        try {
            if (!partitions.isEmpty()) {
                new ClusterState(states)
                        .update(state -> partitions.forEach(partition -> change.accept(state, partition)));
            }
        } catch (IOException e) {
            throw StoreException.retryable("Cannot keep the open partitions in NiFi's state: " + e.getMessage() + ".");
        }
    }
}
