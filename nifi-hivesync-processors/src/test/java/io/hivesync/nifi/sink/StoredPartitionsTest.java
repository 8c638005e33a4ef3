package io.hivesync.nifi.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.store.OpenPartitions;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.state.MockStateManager;
import org.junit.jupiter.api.Test;

class StoredPartitionsTest {
    @Test
    void theStoredForm() throws Exception {
        MockStateManager state = new MockStateManager(new PutHiveChanges());
        StoredPartitions partitions = new StoredPartitions(state);
        Set<OpenPartitions.Partition> hour = Set.of(new OpenPartitions.Partition(
                "0a1b", Instant.parse("2024-02-29T10:00:00Z"), Instant.parse("2024-02-29T11:00:00Z")));

        partitions.add(hour);

        assertThat(state.getState(Scope.CLUSTER).toMap())
                .isEqualTo(Map.of("format", "1", "open 0a1b 2024-02-29T10:00:00Z", "2024-02-29T11:00:00Z"));
        assertThat(partitions.all()).isEqualTo(hour);

        partitions.remove(hour);

        assertThat(state.getState(Scope.CLUSTER).toMap()).isEmpty();
    }
}
