package io.hivesync.nifi.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.nifi.PutHiveChanges;
import java.util.Map;
import java.util.UUID;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.state.MockStateManager;
import org.junit.jupiter.api.Test;

class StoredWriterTest {
    @Test
    void aSinkKnowsItsStagingFoldersByTheIdInItsLocalState() throws Exception {
        UUID writer = new UUID(1, 2);
        MockStateManager state = new MockStateManager(new PutHiveChanges());
        state.setState(Map.of("staging.writer", writer.toString()), Scope.LOCAL);

        assertThat(StagingProperties.writer(state)).isEqualTo(writer);
    }
}
