package io.hivesync.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses a round's batches so that a table with a long backlog keeps none of the others waiting behind it. */
public final class FairShare {
    /**
     * A batch in the queue.
     *
     * @param table equal for those that share a turn
     */
    public record Waiting(long id, Object table, long bytes) {}

    private record Ranked(Waiting batch, long bytesSoFar) {}

    private FairShare() {}

    /**
     * Takes batches in the order of the queue, and returns the ids of those that fill the budget. Each table's go in their order, and the
     * table that has had the least comes next. The oldest batch always goes, so that no large one waits for ever.
     */
    public static Set<Long> of(List<Waiting> queue, long budget) {
        Map<Object, Long> soFar = new HashMap<>();
        List<Ranked> ranked = new ArrayList<>();
        for (Waiting batch : queue) {
            long bytes = soFar.merge(batch.table(), batch.bytes(), Long::sum);
            ranked.add(new Ranked(batch, ranked.isEmpty() ? 0 : bytes));
        }
        ranked.sort(Comparator.comparingLong(Ranked::bytesSoFar));
        Set<Long> chosen = new HashSet<>();
        long room = budget;
        for (Ranked next : ranked) {
            chosen.add(next.batch().id());
            room -= next.batch().bytes();
            if (room <= 0) {
                break;
            }
        }
        return chosen;
    }
}
