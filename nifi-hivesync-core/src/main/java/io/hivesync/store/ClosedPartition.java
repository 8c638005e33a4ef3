package io.hivesync.store;

import static java.util.stream.Collectors.joining;

import io.hivesync.model.HiveName;
import java.time.Instant;
import java.util.Map;

/**
 * A partition of a change log that has all its changes.
 *
 * @param values the value of each partition column, in their order
 */
public record ClosedPartition(HiveName table, Map<String, String> values, String location, Instant end) {
    /** Returns a name such as {@code dt=2024-12-31/hr=09}. */
    public String name() {
        return values.entrySet().stream()
                .map(value -> value.getKey() + "=" + value.getValue())
                .collect(joining("/"));
    }
}
