package io.hivesync.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Naming;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.order.BatchChain;
import io.hivesync.store.LogScope;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.ManualClock;
import io.hivesync.testing.MemoryDestination;
import io.hivesync.testing.MemoryStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** When the sink works and when it waits, by a clock that only the test moves. */
class SinkTest {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final ManualClock clock = new ManualClock();
    private final MemoryStore store = new MemoryStore();
    private final Sink sink = new Sink(
            new MemoryDestination(store),
            new Sink.Settings(
                    INTERVAL, 1, PATIENCE, Appliers.UTC, new Sink.LogSettings(LogScope.USUAL, Duration.ZERO, null)),
            Appliers.IGNORED,
            List::of,
            Assertions::fail,
            clock);
    private final BatchChain refused = chain("refused");
    private final BatchChain sound = chain("sound");
    private long number;

    private static BatchChain chain(String name) {
        return BatchChain.ofEmpty(
                new TableId("source", new TableName("db", name), new Sequence(1, 0, 0)),
                TableDefinition.of(List.of(Column.of(1, "id", ColumnType.INT)), List.of(0)));
    }

    private Set<TableId> round(BatchChain... chains) throws StoreException {
        List<Batch> batches = new ArrayList<>();
        for (BatchChain chain : chains) {
            chain.insert(new Sequence(1, ++number, 0), Row.of(1));
            batches.add(chain.drain(number, 0).orElseThrow());
        }
        return sink.apply(batches, () -> false).keySet();
    }

    private void assertWaits(Duration wait, BooleanSupplier ready) {
        clock.advance(wait.minus(MOMENT));
        assertThat(ready.getAsBoolean()).isFalse();
        clock.advance(MOMENT);
        assertThat(ready.getAsBoolean()).isTrue();
    }

    @AfterEach
    void close() {
        sink.close();
    }

    @Test
    void roundsKeepTheirInterval() throws StoreException {
        assertThat(sink.isReady()).isTrue();
        round(sound);
        assertWaits(INTERVAL, sink::isReady);
    }

    @Test
    void anOutagePausesLongerEachTimeUpToHalfAMinuteAndARoundEndsIt() throws StoreException {
        for (int seconds : List.of(1, 2, 4, 8, 16, 30, 30)) {
            assertThat(sink.failed()).hasSeconds(seconds);
            assertWaits(Duration.ofSeconds(seconds), sink::isReady);
        }
        round(sound);
        assertThat(sink.failed()).hasSeconds(1);
    }

    @Test
    void aFailingTablePausesAloneAndIsStuckOnlyWhileOthersSucceed() throws StoreException {
        store.refuses = step -> step instanceof MergePlan plan && plan.table().equals(refused.id());
        assertThat(round(refused)).containsExactly(refused.id());
        assertThat(sink.isReady(sound.id())).isTrue();
        assertWaits(Duration.ofSeconds(1), () -> sink.isReady(refused.id()));
        clock.advance(PATIENCE);
        assertThat(sink.isStuck(refused.id())).isFalse();

        assertThat(round(refused, sound)).containsExactly(refused.id());
        assertThat(sink.isStuck(refused.id())).isTrue();

        store.refuses = step -> false;
        round(refused);
        assertThat(sink.isStuck(refused.id())).isFalse();
        assertThat(sink.isReady(refused.id())).isTrue();
    }

    @Test
    void aTargetThatTheDestinationCannotHoldFailsTheRound() {
        TableName name = new TableName("db", "log");
        BatchChain log = BatchChain.ofEmpty(
                new TableId(
                        "source",
                        new Naming(name, new Target.Log(name, Target.Mode.ORC_LOG, false, false), Sequence.NONE),
                        Sequence.NONE),
                sound.definition());
        log.announce();
        assertThatThrownBy(() -> sink.apply(List.of(log.drain(1, 0).orElseThrow()), () -> false))
                .hasMessage("It keeps no change logs.");
    }
}
