package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.hivesync.model.Cut;
import io.hivesync.model.Part;
import io.hivesync.model.TableId;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells how far one capture's deliveries have arrived whole. The rest of a delivery is usually a moment behind, so it is waited
 * for. If it does not come, the flow sends it elsewhere, and no round waits again until deliveries have long been whole.
 */
final class DeliveryWatch {
    static final Duration PATIENCE = Duration.ofSeconds(2);
    /** A flow's only sink waits for longer, as for a FlowFile that was penalized on its way, until it has once waited in vain. */
    static final Duration PATIENCE_ALONE = Duration.ofMinutes(1);

    private static final int WHOLE_TO_TRUST = 50;

    private final Duration patienceAlone;
    private final Clock clock;
    private long waitingSince;
    private long passed;
    private boolean waiting;
    private boolean hasWaitedInVain;
    private int wholeInARow = WHOLE_TO_TRUST;

    /** @param gapPatience how long a missing batch may take, which this wait must not add much to */
    DeliveryWatch(Duration gapPatience, Clock clock) {
        this.patienceAlone = Comparators.max(PATIENCE, Comparators.min(PATIENCE_ALONE, gapPatience.dividedBy(2)));
        this.clock = clock;
    }

    boolean isWaiting() {
        return waiting;
    }

    void skipTo(long taken) {
        if (taken > passed) {
            passed = taken;
            waiting = false;
        }
    }

    /** Takes the queued batches that have a cut, and returns the highest number that a round may take. */
    long completeUpTo(List<RoundChoice.Queued> batches, boolean alone) {
        SortedMap<Long, List<RoundChoice.Queued>> deliveries = batches.stream()
                .filter(batch -> batch.number() > passed)
                .collect(Collectors.groupingBy(RoundChoice.Queued::number, TreeMap::new, Collectors.toList()));
        for (Map.Entry<Long, List<RoundChoice.Queued>> delivery : deliveries.entrySet()) {
            boolean follows = requireNonNull(delivery.getValue().get(0).cut()).previous() <= passed;
            boolean inOrder = follows && isWhole(delivery.getValue());
            if (!inOrder && wholeInARow == WHOLE_TO_TRUST) {
                if (waitsOn(alone)) {
                    break;
                }
                hasWaitedInVain = true;
            }
            waiting = false;
            wholeInARow = inOrder ? Math.min(wholeInARow + 1, WHOLE_TO_TRUST) : 0;
            passed = delivery.getKey();
        }
        return passed;
    }

    private boolean waitsOn(boolean alone) {
        if (!waiting) {
            waitingSince = clock.nanos();
            waiting = true;
        }
        Duration patience = alone && !hasWaitedInVain ? patienceAlone : PATIENCE;
        return clock.nanos() - waitingSince < patience.toNanos();
    }

    // The batch of a stale table has a cut of its own, and does not count among the others.
    private static boolean isWhole(List<RoundChoice.Queued> delivery) {
        Map<Cut, Map<TableId, List<@Nullable Part>>> parts = new HashMap<>();
        for (RoundChoice.Queued batch : delivery) {
            parts.computeIfAbsent(requireNonNull(batch.cut()), any -> new HashMap<>())
                    .computeIfAbsent(batch.table(), any -> new ArrayList<>())
                    .add(batch.part());
        }
        int size = requireNonNull(delivery.get(0).cut()).size();
        return parts.values().stream()
                .anyMatch(tables ->
                        tables.values().stream().filter(Part::areWhole).count() >= size);
    }
}
