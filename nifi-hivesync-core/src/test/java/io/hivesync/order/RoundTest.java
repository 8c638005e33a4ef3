package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.CapturedLog;
import io.hivesync.testing.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RoundTest {
    private static final TableDefinition KEYED =
            TableDefinition.of(List.of(Column.of(1, "id", ColumnType.TEXT)), List.of(0));

    private final MemoryStore store = new MemoryStore();
    private long number;

    private static BatchChain chain(String name, long created) {
        return BatchChain.ofEmpty(
                new TableId("source", new TableName("round", name), new Sequence(1, created, 0)), KEYED);
    }

    private Batch insert(BatchChain chain, String id) {
        chain.insert(new Sequence(1, 10 + ++number, 0), Row.of(id));
        return chain.drain(number, 0).orElseThrow();
    }

    @Test
    void theCopyThatAWriteToTheWrongTableNeedsOutlastsAFailedRequestAndAnOutage() throws StoreException {
        BatchChain old = chain("t", 1);
        BatchChain swappedIn = chain("t", 2);
        List<TableId> asked = new ArrayList<>();
        AtomicBoolean coordinatorIsDown = new AtomicBoolean(true);
        RoundContext context = Appliers.inTurn(
                (generation, after, reason) -> {
                    if (coordinatorIsDown.get()) {
                        throw StoreException.retryable("The cluster state cannot be written.");
                    }
                    asked.add(generation.table());
                },
                Duration.ofDays(1));
        BatchApplier applier = new BatchApplier(
                Intercepted.destination(store, "commit", old.id(), () -> {
                    throw StoreException.wrongTable("It was swapped.", swappedIn.id());
                }),
                context);
        List<Batch> batches = List.of(insert(old, "a"));
        assertThatThrownBy(() -> applier.apply(batches, Instant.EPOCH)).hasMessageContaining("cluster state");

        coordinatorIsDown.set(false);
        BatchApplier afterOutage = Appliers.of(store, context);
        afterOutage.apply(batches, Instant.EPOCH);
        afterOutage.apply(batches, Instant.EPOCH);

        assertThat(asked).containsExactly(swappedIn.id());
    }

    @Test
    void theDebugLogFollowsOneTableAndHoldsNoValue() throws StoreException {
        System.setProperty("org.slf4j.simpleLogger.log.io.hivesync.table.round.watched", "debug");
        BatchChain watched = chain("watched", 1);
        insert(watched, "lost");
        List<Batch> batches = List.of(insert(watched, "s3cret"), insert(chain("other", 1), "b"));

        try (CapturedLog log = new CapturedLog()) {
            Appliers.of(store, Appliers.IGNORED).apply(batches, Instant.EPOCH);

            assertThat(log.text())
                    .containsSubsequence(
                            "Took batch 2, which follows 1: 1 changes",
                            "Ended the step \"prepare\"",
                            "Ended the step \"commit\"",
                            "Recorded progress in ",
                            "every batch up to 0 is applied, and batch 1 is missing")
                    .doesNotContain("s3cret", "round.other");
        }
    }
}
