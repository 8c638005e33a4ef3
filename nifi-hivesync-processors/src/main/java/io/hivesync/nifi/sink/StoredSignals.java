package io.hivesync.nifi.sink;

import io.hivesync.nifi.common.ClusterState;
import io.hivesync.sink.PeriodWatch;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.nifi.components.state.StateManager;

/** Keeps in a processor's cluster state up to when periods have been signalled, and which node is about to signal more. */
record StoredSignals(StateManager states, Clock clock) implements PeriodWatch.Signalled {
    private static final String SIGNALLED = "signalled";
    private static final String CLAIMED = "signalling";
    private static final Duration CLAIM = Duration.ofMinutes(1);

    @Override
    public Instant upTo(Instant first) throws StoreException {
        return change(state -> Instant.parse(state.computeIfAbsent(SIGNALLED, any -> first.toString())));
    }

    @Override
    public boolean claim(Instant upTo) throws StoreException {
        Instant now = clock.now();
        return change(state -> {
            String claimed = state.get(CLAIMED);
            boolean free = upTo.toString().equals(state.get(SIGNALLED))
                    && (claimed == null || Instant.parse(claimed).plus(CLAIM).isBefore(now));
            if (free) {
                state.put(CLAIMED, now.toString());
            }
            return free;
        });
    }

    /** Notes that the signals up to this end are safe, and gives up the claim. */
    void sent(Instant end) throws StoreException {
        change(state -> {
            state.remove(CLAIMED);
            return state.merge(
                    SIGNALLED, end.toString(), (old, now) -> Instant.parse(old).isAfter(end) ? old : now);
        });
    }

    private <T> T change(Function<Map<String, String>, T> change) throws StoreException {
        try {
            List<T> results = new ArrayList<>();
            new ClusterState(states).update(state -> results.add(change.apply(state)));
            return results.get(results.size() - 1);
        } catch (IOException e) {
            throw StoreException.retryable(
                    "Cannot keep the signalled periods in NiFi's state: " + e.getMessage() + ".");
        }
    }
}
