package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Naming;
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
import java.util.Map;
import org.junit.jupiter.api.Test;

class BatchApplierTest {
    private static final TableDefinition KEYED =
            TableDefinition.of(List.of(Column.of(1, "id", ColumnType.INT)), List.of(0));
    private static final TableName NAME = new TableName("db", "t");
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Instant START = Instant.EPOCH;

    private final MemoryStore store = new MemoryStore();
    private final List<Long> requests = new ArrayList<>();
    private final BatchApplier applier =
            Appliers.of(store, Appliers.inTurn((table, after, reason) -> requests.add(after), PATIENCE));
    private final BatchChain chain = BatchChain.ofEmpty(id(transaction(1)), KEYED);
    private long number;

    private static Sequence transaction(long count) {
        return new Sequence(1, count, 0);
    }

    private static TableId id(Sequence created) {
        return new TableId("source", NAME, created);
    }

    private Batch next(BatchChain from) {
        from.announce();
        return from.drain(++number, 0).orElseThrow();
    }

    private Batch insert(int id) {
        chain.insert(transaction(1 + id), Row.of(id));
        return next(chain);
    }

    private void apply(Instant now, Batch... batches) throws StoreException {
        assertThat(applier.apply(List.of(batches), now)).isEmpty();
    }

    @Test
    void theWatermarkWaitsAtAGap() throws StoreException {
        Batch first = insert(1);
        Batch second = insert(2);
        Batch third = insert(3);

        apply(START, first, third);
        assertThat(store.progressOf(chain.id()).watermark().number()).isEqualTo(1);
        assertThat(store.rows(chain.id())).containsExactlyInAnyOrder(Row.of(1), Row.of(3));

        apply(START, second);
        assertThat(store.progressOf(chain.id()).watermark().number()).isEqualTo(3);
    }

    @Test
    void onlyALastingGapAsksForACopyAndEachFurtherOneWaitsLonger() throws StoreException {
        insert(1);
        apply(START, insert(2));
        apply(START.plus(PATIENCE).minusSeconds(1), next(chain));
        assertThat(requests).isEmpty();

        for (int period = 1; period <= 4; period++) {
            apply(START.plus(PATIENCE.multipliedBy(period)), next(chain));
        }
        assertThat(requests).containsExactly(1L, 1L, 1L);
    }

    @Test
    void aTableThatWasDroppedByHandIsMadeAndCopiedAgain() throws StoreException {
        apply(START, insert(1));
        store.tables.clear();

        apply(START, insert(2));

        assertThat(store.rows(chain.id())).containsExactly(Row.of(2));
        assertThat(requests).containsExactly(1L);
    }

    @Test
    void readersKeepTheOldTableUntilItsSuccessorIsWhole() throws StoreException {
        apply(START, insert(1));
        BatchChain successor = BatchChain.ofCopied(id(transaction(5).nextCopy()), KEYED);
        successor.copied(Row.of(1));
        Batch chunk = next(successor);
        successor.endCopy();

        apply(START, next(successor));
        assertThat(store.visible()).containsEntry(NAME, chain.id());

        apply(START, chunk);
        assertThat(store.visible()).containsEntry(NAME, successor.id());
    }

    @Test
    void aRenamedTableTakesItsRowsAlongAndFreesItsNameForAnother() throws StoreException {
        Batch early = insert(1);
        TableName other = new TableName("db", "u");
        chain.rename(new Naming(other, transaction(5)));
        Batch renamed = next(chain);
        BatchChain newcomer = BatchChain.ofEmpty(id(transaction(6)), KEYED);

        apply(START, next(newcomer));
        apply(START, renamed);
        apply(START, early);

        assertThat(store.visible()).isEqualTo(Map.of(NAME, newcomer.id(), other, chain.id()));
        assertThat(store.rows(chain.id())).containsExactly(Row.of(1));
    }

    @Test
    void aKeylessTableKeepsItsRowsWhileItIsCopiedAgainAndItsOldLifeIsThenDiscarded() throws StoreException {
        BatchChain bag = BatchChain.ofEmpty(id(transaction(1)), TableDefinition.of(KEYED.columns(), List.of()));
        bag.insert(transaction(2), Row.of(1));
        apply(START, next(bag));
        BatchChain copy = bag.copyAgain(transaction(3), number);
        copy.copied(Row.of(2));

        apply(START, next(copy));
        applier.beginSweep().run();
        assertThat(store.rows(store.visible().get(NAME))).containsExactly(Row.of(1));

        copy.endCopy();
        apply(START, next(copy));
        applier.beginSweep().run();
        assertThat(store.rows(store.visible().get(NAME))).containsExactly(Row.of(2));
        assertThat(store.tables).containsOnlyKeys(copy.id());
    }

    @Test
    void aDropStandsAgainstLateBatchesOfItselfAndOfEarlierLives() throws StoreException {
        Batch early = insert(1);
        BatchChain successor = BatchChain.ofEmpty(id(transaction(5)), KEYED);
        Batch created = next(successor);
        successor.drop();

        apply(START, next(successor));
        apply(START, early, created);

        assertThat(store.visible()).isEmpty();
        assertThat(requests).isEmpty();
    }

    @Test
    void aRepeatedDropEndsATableWhoseLastBatchWasLostAndLetsThatBatchComeLate() throws StoreException {
        apply(START, insert(1));
        chain.drop();
        Batch lost = insert(2);

        apply(START, DropNotice.of(lost).toBatch(++number, 0));
        assertThat(store.visible()).isEmpty();
        apply(START.plus(PATIENCE), DropNotice.of(lost).toBatch(++number, 0));
        assertThat(requests).isEmpty();

        apply(START, lost);
        assertThat(store.visible()).isEmpty();
        assertThat(store.rows(chain.id())).containsExactlyInAnyOrder(Row.of(1), Row.of(2));
    }

    @Test
    void aRepeatedDropNeitherRemakesItsTableNorTouchesTheNextOfItsName() throws StoreException {
        chain.drop();
        Batch last = insert(1);
        apply(START, last);
        store.tables.clear();
        BatchChain newcomer = BatchChain.ofEmpty(id(transaction(6)), KEYED);

        apply(START, next(newcomer), DropNotice.of(last).toBatch(++number, 0));

        assertThat(store.tables).containsOnlyKeys(newcomer.id());
        assertThat(store.visible()).isEqualTo(Map.of(NAME, newcomer.id()));
    }
}
