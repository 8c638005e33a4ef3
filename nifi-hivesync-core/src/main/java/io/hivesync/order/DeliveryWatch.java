package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Cut;
import io.hivesync.model.Part;
import io.hivesync.model.TableId;
import io.hivesync.util.Alarm;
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
    private static final int WHOLE_TO_TRUST = 50;

    private final Alarm giveUp;
    private long passed;
    private boolean waiting;
    private int wholeInARow = WHOLE_TO_TRUST;

    DeliveryWatch(Clock clock) {
        this.giveUp = new Alarm(clock);
    }

    /** Takes the queued batches that have a cut, and returns the highest number that a round may take. */
    long completeUpTo(List<RoundChoice.Queued> batches) {
        SortedMap<Long, List<RoundChoice.Queued>> deliveries = batches.stream()
                .filter(batch -> batch.number() > passed)
                .collect(Collectors.groupingBy(RoundChoice.Queued::number, TreeMap::new, Collectors.toList()));
        for (Map.Entry<Long, List<RoundChoice.Queued>> delivery : deliveries.entrySet()) {
            boolean follows = requireNonNull(delivery.getValue().get(0).cut()).previous() <= passed;
            boolean whole = isWhole(delivery.getValue());
            if (!(whole && follows) && wholeInARow == WHOLE_TO_TRUST) {
                if (!waiting) {
                    giveUp.set(PATIENCE);
                    waiting = true;
                }
                if (!giveUp.isDue()) {
                    break;
                }
            }
            waiting = false;
            // The deliveries before a sink's first may have been taken before it started.
            wholeInARow = whole && (follows || passed == 0) ? Math.min(wholeInARow + 1, WHOLE_TO_TRUST) : 0;
            passed = delivery.getKey();
        }
        return passed;
    }

    private static boolean isWhole(List<RoundChoice.Queued> delivery) {
        Cut cut = requireNonNull(delivery.get(0).cut());
        Map<TableId, List<@Nullable Part>> parts = new HashMap<>();
        delivery.forEach(batch ->
                parts.computeIfAbsent(batch.table(), any -> new ArrayList<>()).add(batch.part()));
        return parts.values().stream().filter(Part::areWhole).count() >= cut.size();
    }
}
