package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the sink does when it cannot simply derive a cascade. {@link CutsPropertyTest} covers the usual course. */
class CascadeStepsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final Column PARENT = Column.of(2, "parent", ColumnType.INT);

    private final MemoryStore store = new MemoryStore();
    private final List<String> copies = new ArrayList<>();
    private final BatchApplier sink = Appliers.of(
            store,
            Appliers.inTurn(
                    (generation, after, reason) ->
                            copies.add(generation.naming().name().table()),
                    PATIENCE));
    private final BatchChain orders = chain("orders");
    private final BatchChain lines = chain("lines");
    private final Cutter cutter = new Cutter();
    private long transaction = 1;
    private long number;

    private static BatchChain chain(String name) {
        TableId id = new TableId("source", new TableName("shop", name), new Sequence(1, 0, 0));
        return BatchChain.ofEmpty(id, TableDefinition.of(List.of(ID, PARENT), List.of(0)));
    }

    /** Customers 1 to 3 each have one order with one line. */
    @BeforeEach
    void fill() throws StoreException {
        for (int id = 1; id <= 3; id++) {
            orders.insert(now(), Row.of(10 * id, id));
            lines.insert(now(), Row.of(100 * id, 10 * id));
        }
        apply(commit(), Duration.ZERO);
    }

    private Sequence now() {
        return new Sequence(1, transaction, 0);
    }

    private void deleteCustomer(int id) {
        CascadeRoute toLines =
                new CascadeRoute(List.of(1), lines, List.of(2), Cascade.Action.DELETE, List.of(), List.of());
        new CascadeRoute(List.of(), orders, List.of(2), Cascade.Action.DELETE, List.of(), List.of(toLines))
                .send(now(), 0, new Cascade.Value(List.of("" + id), List.of()));
    }

    private List<Batch> commit() {
        transaction++;
        number++;
        return cutter.cut(
                List.of(orders, lines),
                now(),
                () -> Stream.of(orders, lines)
                        .flatMap(chain -> chain.drain(number, 0).stream())
                        .toList());
    }

    private static List<Batch> of(BatchChain table, List<Batch> batches) {
        return batches.stream()
                .filter(batch -> batch.table().equals(table.id()))
                .toList();
    }

    private Set<TableId> apply(List<Batch> batches, Duration time) throws StoreException {
        return sink.apply(batches, Instant.EPOCH.plus(time)).keySet();
    }

    private List<Object> idsIn(BatchChain table) {
        return store.rows(table.id()).stream().map(row -> row.get(0)).sorted().toList();
    }

    private List<Batch> heartbeat() {
        orders.announce();
        lines.announce();
        return commit();
    }

    @Test
    void aChildWaitsForItsParentInTheQueueAtFirstAndThenHeld() throws StoreException {
        deleteCustomer(1);
        List<Batch> batches = commit();

        assertThat(apply(of(lines, batches), Duration.ZERO)).containsExactly(lines.id());
        assertThat(apply(of(lines, batches), Duration.ofMinutes(1))).isEmpty();
        assertThat(store.held.batches).hasSize(1);
        assertThat(idsIn(lines)).containsExactly(100, 200, 300);

        apply(of(orders, batches), Duration.ofMinutes(2));
        sink.beginSweep().run();
        apply(heartbeat(), Duration.ofMinutes(3));
        assertThat(idsIn(lines)).containsExactly(200, 300);
        assertThat(copies).isEmpty();
    }

    @Test
    void aChildWhoseParentNeverComesIsCopiedOnce() throws StoreException {
        deleteCustomer(1);
        apply(of(lines, commit()), Duration.ZERO);
        apply(of(lines, heartbeat()), PATIENCE.minusSeconds(1));
        assertThat(copies).isEmpty();

        apply(of(lines, heartbeat()), PATIENCE);
        apply(of(lines, heartbeat()), PATIENCE.multipliedBy(3));
        assertThat(copies).containsExactly("lines");
    }

    @Test
    void aChildIsCopiedAtOnceIfATruncateHasOvertakenItsParentsCascade() throws StoreException {
        deleteCustomer(1);
        List<Batch> cascade = commit();
        orders.truncate(now());
        apply(commit(), Duration.ZERO);

        assertThat(apply(cascade, Duration.ZERO)).isEmpty();
        assertThat(copies).containsExactly("lines");
    }

    @Test
    void aChildIsCopiedIfItsParentsTableHasGone() throws StoreException {
        store.tables.remove(orders.id());
        deleteCustomer(1);
        apply(commit(), Duration.ZERO);

        assertThat(copies).contains("orders", "lines");
    }

    @Test
    void aBacklogWithTooManyRowsIsCommittedInSeveralRounds() throws StoreException {
        store.mostChildren = 1;
        List<Batch> backlog = new ArrayList<>();
        for (int id = 1; id <= 3; id++) {
            deleteCustomer(id);
            backlog.addAll(commit());
        }
        for (int left = 2; left >= 0; left--) {
            assertThat(apply(backlog, Duration.ZERO)).hasSize(left > 0 ? 2 : 0);
            assertThat(idsIn(orders)).hasSize(left);
            assertThat(idsIn(lines)).hasSize(left);
        }
        assertThat(copies).isEmpty();
    }

    @Test
    void oneTransactionWithTooManyRowsCostsCopiesAndShowsNoPartOfItself() throws StoreException {
        store.mostChildren = 1;
        orders.insert(now(), Row.of(40, 3));
        deleteCustomer(1);
        deleteCustomer(2);
        apply(commit(), Duration.ZERO);
        apply(heartbeat(), Duration.ZERO);

        assertThat(copies).containsExactly("orders", "lines");
        assertThat(idsIn(orders)).containsExactly(10, 20, 30);
    }

    @Test
    void aCascadeIsCommittedBeforeItsColumnIsDropped() throws StoreException {
        deleteCustomer(1);
        List<Batch> batches = new ArrayList<>(commit());
        lines.reshape(new TableDefinition(2, List.of(ID), List.of(0), false, ""));
        batches.addAll(commit());

        assertThat(apply(batches, Duration.ZERO)).isEmpty();
        assertThat(store.rows(lines.id())).containsExactlyInAnyOrder(Row.of(200), Row.of(300));
        assertThat(copies).isEmpty();
    }

    @Test
    void rowsOfAnOlderShapeAreMatchedInTheNewest() throws StoreException {
        orders.insert(now(), Row.of(11, 1));
        lines.insert(now(), Row.of(110, 11));
        List<Batch> batches = new ArrayList<>(commit());
        orders.reshape(
                new TableDefinition(2, List.of(Column.of(2, "parent", ColumnType.BIGINT), ID), List.of(1), false, ""));
        deleteCustomer(1);
        batches.addAll(commit());
        apply(batches, Duration.ZERO);

        assertThat(store.rows(orders.id())).containsExactlyInAnyOrder(Row.of(2L, 20), Row.of(3L, 30));
        assertThat(idsIn(lines)).containsExactly(200, 300);
    }

    @Test
    void aRowThatARepairHasReadAfterTheCascadeKeepsItsChildren() throws StoreException {
        orders.beginRepair(new Sequence(1, transaction - 1, 0));
        deleteCustomer(1);
        List<Batch> batches = new ArrayList<>(commit());
        // Customer 1 has come back, and has taken over the order of customer 2.
        orders.update(now(), Row.of(20, 2), Row.of(20, 1));
        batches.addAll(commit());
        orders.repaired(Operation.UPDATE, Row.of(20, 1));
        orders.endRepair();
        batches.addAll(commit());
        apply(batches, Duration.ZERO);

        assertThat(idsIn(orders)).containsExactly(20, 30);
        assertThat(idsIn(lines)).containsExactly(200, 300);
    }
}
