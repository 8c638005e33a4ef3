package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private final List<FairShare.Waiting> queue = new ArrayList<>();

    private void add(String table, int batches, long bytes) {
        for (int i = 0; i < batches; i++) {
            queue.add(new FairShare.Waiting(queue.size(), table, bytes));
        }
    }

    @Test
    void smallTablesGoBeforeTheBacklogOfAHugeOne() {
        add("huge", 100, 10);
        add("small", 2, 1);
        add("other", 1, 1);

        assertThat(FairShare.of(queue, 30)).containsExactlyInAnyOrder(0L, 1L, 2L, 100L, 101L, 102L);
    }

    @Test
    void hugeTablesTakeTurnsEachInItsOrder() {
        add("one", 50, 10);
        add("two", 50, 10);

        assertThat(FairShare.of(queue, 40)).containsExactlyInAnyOrder(0L, 1L, 50L, 51L);
    }

    @Test
    void theOldestGoesHoweverLargeItIs() {
        add("large", 1, 1_000);
        add("small", 50, 1);

        assertThat(FairShare.of(queue, 10)).containsExactly(0L);
    }
}
