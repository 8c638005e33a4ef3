package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that the sink refuses, beside a capture that copies it whenever it is asked to. */
class RefusedTablesTest {
    private static final List<Column> COLUMNS = List.of(Column.of(1, "id", ColumnType.INT));
    private static final Row UNFIT = Row.of(-1);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int ROUNDS = 200;

    private final MemoryStore store = new MemoryStore();
    private final Map<TableId, Long> requests = new HashMap<>();
    private final BatchApplier sink = Appliers.of(
            store, Appliers.inTurn((life, after, reason) -> requests.merge(life.table(), after, Math::max), PATIENCE));
    private final List<Row> source = new ArrayList<>();
    private BatchChain chain;
    private long number;
    private int copies;

    private void begin(boolean keyed) throws StoreException {
        chain = BatchChain.ofEmpty(
                new TableId("source", new TableName("db", "t"), transaction()),
                TableDefinition.of(COLUMNS, keyed ? List.of(0) : List.of()));
        send();
        insert(Row.of(0));
    }

    private Sequence transaction() {
        return new Sequence(1, number + 1, 0);
    }

    private void insert(Row row) throws StoreException {
        source.add(row);
        chain.insert(transaction(), row);
        send();
    }

    /** A batch that is refused is lost, as one on failure is. */
    private void send() throws StoreException {
        chain.announce();
        sink.apply(List.of(chain.drain(++number, 0).orElseThrow()), Instant.EPOCH.plus(PATIENCE.multipliedBy(number)));
        if (requests.getOrDefault(chain.id(), 0L) > chain.state().copiedAfter()) {
            copies++;
            chain = chain.copyAgain(transaction(), number);
            source.forEach(chain::copied);
            chain.endCopy();
            send();
        }
    }

    private void heartbeats(int count) throws StoreException {
        for (int round = 0; round < count; round++) {
            send();
        }
    }

    private void assertMirrored() {
        assertThat(store.visible().values()).containsExactly(chain.id());
        assertThat(store.rows(chain.id())).containsExactlyInAnyOrderElementsOf(source);
        assertThat(store.progressOf(chain.id()).hasGap()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableThatCannotBeMadeAgainIsCopiedOnceAndOnceMoreWhenItCan(boolean keyed) throws StoreException {
        begin(keyed);
        store.tables.clear();
        store.refuses = Progress.class::isInstance;
        heartbeats(ROUNDS);
        assertThat(copies).isEqualTo(1);

        store.refuses = step -> false;
        heartbeats(5);
        assertThat(copies).isEqualTo(2);
        assertMirrored();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableThatMayNotBeWrittenIsCopiedAgainOnlyWhenRowsAreTaken(boolean keyed) throws StoreException {
        begin(keyed);
        store.refuses = MergePlan.class::isInstance;
        for (int id = 1; id < ROUNDS / 10; id++) {
            insert(Row.of(id));
            heartbeats(9);
        }
        assertThat(copies).isEqualTo(1);

        store.refuses = step -> false;
        insert(Row.of(ROUNDS));
        heartbeats(5);
        assertThat(copies).isEqualTo(2);
        assertMirrored();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowThatIsRefusedCostsOneCopyUntilTheSourceMayHaveMendedIt(boolean keyed) throws StoreException {
        begin(keyed);
        store.refuses = step -> step instanceof MergePlan plan
                && plan.rows().stream()
                        .map(MergePlan.Shaped::change)
                        .anyMatch(change -> change.operation() == Operation.INSERT
                                && change.row().equals(UNFIT));
        insert(UNFIT);
        for (int id = 1; id < ROUNDS / 2; id++) {
            insert(Row.of(id));
            heartbeats(1);
        }
        assertThat(copies).isEqualTo(1);

        source.remove(UNFIT);
        chain.delete(transaction(), UNFIT);
        heartbeats(5);
        assertThat(copies).isEqualTo(2);
        assertMirrored();
    }

    @Test
    void withNoSignOfACureItIsTriedOnceADay() throws StoreException {
        begin(true);
        store.refuses = MergePlan.class::isInstance;
        insert(Row.of(1));
        heartbeats((int) Duration.ofHours(60).dividedBy(PATIENCE));

        assertThat(copies).isEqualTo(3);
    }
}
