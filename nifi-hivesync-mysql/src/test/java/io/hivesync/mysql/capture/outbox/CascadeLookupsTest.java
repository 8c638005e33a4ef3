package io.hivesync.mysql.capture.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.catalog.ForeignKey;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CascadeLookupsTest {
    private static final TableName CHILD = new TableName("db", "child");
    private static final ForeignKey KEY = new ForeignKey(
            new TableName("db", "parent"),
            List.of("id"),
            CHILD,
            List.of("parent"),
            ForeignKey.Action.CASCADE,
            ForeignKey.Action.NONE);
    private static final Sequence NEXT = new Sequence(1, 9, 0);

    private static CascadeLookups withValues(int count) {
        CascadeLookups lookups = new CascadeLookups(List.of(), NEXT, 1_000);
        CascadeLookups.Lookup lookup =
                lookups.open(KEY, CaptureState.Search.LEFT, Set.of(CHILD), new CascadeLookups.Cause(7, 0, false, 0));
        IntStream.range(0, count).forEach(value -> lookup.add(List.of("" + value), NEXT, 0));
        return lookups;
    }

    @Test
    void oneThatIsUnderWayIsStoredUntilItIsDone() {
        CascadeLookups lookups = withValues(2);
        CascadeLookups.Lookup lookup = lookups.waiting().get(0);
        lookups.begin(lookup);

        CascadeLookups restored = new CascadeLookups(lookups.state(), NEXT, 1_000);
        lookups.done(lookup);

        assertThat(restored.waiting().get(0).values).containsOnlyKeys(List.of("0"), List.of("1"));
        assertThat(restored.unsettled()).containsOnlyKeys(CHILD);
        assertThat(lookups.state()).isEmpty();
    }

    @Test
    void valuesBeyondTheStatesRoomCostACopyOnlyAfterARestart() {
        CascadeLookups lookups = withValues(500);

        assertThat(lookups.overgrown()).isEmpty();
        assertThat(new CascadeLookups(lookups.state(), NEXT, 1_000).overgrown()).hasSize(1);
    }

    @Test
    void valuesBeyondTheHeapsRoomCostACopy() {
        assertThat(withValues(500_000).overgrown()).hasSize(1);
    }
}
