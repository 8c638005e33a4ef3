package io.hivesync.nifi.sink;

import io.hivesync.nifi.common.StateFormat;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.components.state.StateMap;

/** The open partitions in a processor's cluster state, so that any node can announce what another has written. */
record StoredPartitions(StateManager states) implements OpenPartitions {
    private static final String PREFIX = "open ";

    @Override
    public Set<Partition> all() throws StoreException {
        try {
            return StateFormat.requireKnown(states.getState(Scope.CLUSTER).toMap()).entrySet().stream()
                    .filter(entry -> entry.getKey().startsWith(PREFIX))
                    .map(entry -> {
                        String[] words = entry.getKey().split(" ", -1);
                        return new Partition(words[1], Instant.parse(words[2]), Instant.parse(entry.getValue()));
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
            boolean done = partitions.isEmpty();
            while (!done) {
                StateMap before = states.getState(Scope.CLUSTER);
                Map<String, String> after = new HashMap<>(StateFormat.requireKnown(before.toMap()));
                partitions.forEach(partition -> change.accept(after, partition));
                StateFormat.mark(after);
                done = after.equals(before.toMap()) || states.replace(before, after, Scope.CLUSTER);
                // NiFi 1 cannot replace a state that was never set.
                if (!done && states.getState(Scope.CLUSTER).toMap().isEmpty()) {
                    states.setState(after, Scope.CLUSTER);
                    done = true;
                }
            }
        } catch (IOException e) {
            throw StoreException.retryable("Cannot keep the open partitions in NiFi's state: " + e.getMessage() + ".");
        }
    }
}
