package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Stoppage;
import io.hivesync.sink.PeriodWatch;
import io.hivesync.testing.StoredJson;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.components.state.StateMap;
import org.apache.nifi.state.MockStateManager;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.Test;

class HiveSyncCoordinatorTest {
    private final SharedState state = new SharedState();
    private final HiveSyncCoordinator coordinator = new HiveSyncCoordinator() {
        @Override
        protected StateManager getStateManager() {
            return state;
        }
    };

    /** A cluster's state, to which another node can write between a read and the replacement that follows it. */
    private static final class SharedState extends MockStateManager {
        private int rivalWrites;
        private boolean everSet;

        SharedState() {
            super(new HiveSyncCoordinator());
        }

        @Override
        public synchronized void setState(Map<String, String> values, Scope scope) throws IOException {
            everSet = true;
            super.setState(values, scope);
        }

        @Override
        public synchronized boolean replace(StateMap before, Map<String, String> after, Scope scope)
                throws IOException {
            if (rivalWrites > 0) {
                Map<String, String> rival = new HashMap<>(before.toMap());
                rival.put("rival", Integer.toString(rivalWrites--));
                setState(rival, scope);
                return false;
            }
            // NiFi 1 refuses to replace a state that was never set.
            return everSet && super.replace(before, after, scope);
        }

        Map<String, String> stored() throws IOException {
            return getState(Scope.CLUSTER).toMap();
        }
    }

    @Test
    void keepsEachTablesNewestRequest() throws IOException {
        coordinator.requestCopy("a", 7);
        coordinator.requestCopy("b", 1);
        coordinator.requestCopy("a", 5);

        assertThat(coordinator.copyRequests()).isEqualTo(Map.of("a", 7L, "b", 1L));
    }

    @Test
    void aRequestSurvivesOtherNodesWritesAndLosesNoneOfThem() throws IOException {
        coordinator.requestCopy("a", 7);
        state.rivalWrites = 3;

        coordinator.requestCopy("b", 2);

        assertThat(coordinator.copyRequests()).isEqualTo(Map.of("a", 7L, "b", 2L, "rival", 1L));
    }

    @Test
    void aRequestThatWasRaisedSinceItWasMetStays() throws IOException {
        coordinator.requestCopy("a", 7);
        coordinator.requestCopy("b", 1);
        Map<String, Long> met = coordinator.copyRequests();
        coordinator.requestCopy("a", 9);

        coordinator.removeCopyRequests(met);

        assertThat(coordinator.copyRequests()).isEqualTo(Map.of("a", 9L));
    }

    @Test
    void aStateThatNeverTakesTheChangeIsAnError() {
        state.rivalWrites = Integer.MAX_VALUE;

        assertThatThrownBy(() -> {
                    coordinator.requestCopy("a", 1);
                    coordinator.requestCopy("b", 1);
                })
                .isInstanceOf(IOException.class)
                .hasMessageContaining("other nodes");
    }

    @Test
    void aCaptureCountsUntilItIsDeleted() throws IOException {
        CaptureMySQLChanges kept = new CaptureMySQLChanges();
        CaptureMySQLChanges deleted = new CaptureMySQLChanges();
        List.of(kept, deleted).forEach(TestRunners::newTestRunner);
        coordinator.setTableCount(kept.getIdentifier(), 1, 3);
        coordinator.setTableCount(deleted.getIdentifier(), 2, 4);
        assertThat(coordinator.followed()).isEqualTo(new PeriodWatch.Followed(7, Set.of()));

        deleted.removed();
        coordinator.setTableCount("deleted before this NiFi started", 3, 5);

        assertThat(coordinator.followed()).isEqualTo(new PeriodWatch.Followed(3, Set.of(2L, 3L)));
        assertThat(state.stored()).containsEntry("tables." + kept.getIdentifier(), "3 1");
    }

    @Test
    void theStoredForm() throws IOException {
        Stoppage stoppage = new Stoppage("db1:3306", null, "No access.");
        coordinator.requestCopy("a", 7);
        coordinator.setStoppages("capture", List.of(stoppage));

        assertThat(state.stored())
                .containsOnlyKeys("format", "a", "stopped.capture")
                .containsEntry("format", "1")
                .containsEntry("a", "7");
        assertThat(StoredJson.uncompressed(state.stored().get("stopped.capture")))
                .isEqualTo(StoredJson.compact("""
                [{"source":"db1:3306","table":null,"reason":"No access."}]"""));
        assertThat(coordinator.stoppages()).containsExactly(stoppage);
    }

    @Test
    void aNewerReleasesStateIsNeitherReadNorChanged() throws IOException {
        state.setState(Map.of("format", "2"), Scope.CLUSTER);

        assertThatThrownBy(coordinator::copyRequests).hasMessageContaining("a newer HiveSync");
        assertThatThrownBy(() -> coordinator.requestCopy("a", 1)).hasMessageContaining("a newer HiveSync");
        assertThat(state.stored()).isEqualTo(Map.of("format", "2"));
    }
}
