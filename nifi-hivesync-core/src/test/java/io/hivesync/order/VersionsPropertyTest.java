package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.columns.KeptColumns;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Naming;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryStore;
import io.hivesync.util.Json;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A history and a mirror with soft deletes come out the same in any order of their batches, with repeats, crashes and two writers. */
class VersionsPropertyTest {
    private static final int SEEDS = Integer.getInteger("hivesync.seeds", 300);
    private static final TableName NAME = new TableName("db", "t");
    private static final TableDefinition SHAPE = TableDefinition.of(
            List.of(Column.of(1, "id", ColumnType.INT), Column.of(2, "v", ColumnType.INT)), List.of(0));
    private static final int KEYS = 6;

    @ParameterizedTest
    @EnumSource(
            value = Target.Mode.class,
            names = {"HISTORY", "SOFT_DELETES"})
    void theTableShowsWhatTheSourceHad(Target.Mode mode) throws StoreException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            Source source = new Source(new Target.Kept(NAME, mode, false), random);
            List<Map<String, Object>> inOrder = applied(source, source.batches, new Random(0), 0);

            if (mode == Target.Mode.HISTORY) {
                assertEachState(source, inOrder, seed);
            } else {
                assertThat(inOrder.stream()
                                .map(row ->
                                        Arrays.asList(row.get("id"), row.get("v"), row.get(KeptColumns.DELETED_AT))))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(source.lastOfEachKey());
            }
            assertThat(applied(source, disordered(source.batches, random), random, 12))
                    .as("seed %d", seed)
                    .isEqualTo(inOrder);
        }
    }

    private static void assertEachState(Source source, List<Map<String, Object>> versions, int seed) {
        source.states.forEach((time, state) -> assertThat(versions.stream()
                        .filter(row ->
                                row.get(KeptColumns.VALID_FROM).toString().compareTo(time) <= 0
                                        && (row.get(KeptColumns.VALID_TO) == null
                                                || time.compareTo(row.get(KeptColumns.VALID_TO)
                                                                .toString())
                                                        < 0))
                        .map(row -> Map.entry((Integer) row.get("id"), (Integer) row.get("v"))))
                .as("seed %d, at %s", seed, time)
                .containsExactlyInAnyOrderElementsOf(state.entrySet()));
        assertThat(versions).as("seed %d", seed).hasSize(source.versions);
    }

    private static List<Batch> disordered(List<Batch> batches, Random random) {
        List<Batch> queue = new ArrayList<>();
        for (Batch batch : batches) {
            for (int times = random.nextInt(4) == 0 ? 2 : 1; times > 0; times--) {
                queue.addAll(
                        !batch.changes().isEmpty() && random.nextInt(3) == 0
                                ? batch.splitByOperation().values()
                                : List.of(batch));
            }
        }
        Collections.shuffle(queue, random);
        return queue;
    }

    /** @param odds one step in this many meets a crash or the other writer, or none if it is 0 */
    private static List<Map<String, Object>> applied(Source source, List<Batch> batches, Random random, int odds)
            throws StoreException {
        MemoryStore store = new MemoryStore();
        Deque<Batch> queue = new ArrayDeque<>(batches);
        Runnable otherWriter = () -> round(store, queue, random);
        AtomicBoolean nested = new AtomicBoolean();
        store.between = () -> {
            int luck = odds == 0 ? -1 : random.nextInt(2 * odds);
            if (luck == 0) {
                throw StoreException.retryable("It crashed.");
            }
            if (luck == 1 && nested.compareAndSet(false, true)) {
                otherWriter.run();
                nested.set(false);
            }
        };
        while (!queue.isEmpty()) {
            round(store, queue, random);
        }
        return store.kept(source.chain.target()).rows();
    }

    private static void round(MemoryStore store, Deque<Batch> queue, Random random) {
        List<Batch> taken = Stream.generate(queue::poll)
                .limit(1 + random.nextInt(4))
                .filter(Objects::nonNull)
                .toList();
        try {
            BatchApplier writer = Appliers.of(store, Appliers.inPieces(random.nextBoolean() ? 1_000 : 1 << 20));
            writer.expectOtherWriters();
            Set<TableId> failed = writer.apply(taken, Instant.EPOCH).keySet();
            taken.stream().filter(batch -> failed.contains(batch.table())).forEach(queue::add);
        } catch (StoreException e) {
            queue.addAll(taken);
        }
    }

    /** A table that is written to while it is copied, copied again, emptied, and dropped and made again. */
    private static final class Source {
        final List<Batch> batches = new ArrayList<>();
        final Map<String, Map<Integer, Integer>> states = new TreeMap<>();
        final Map<Integer, Integer> rows = new TreeMap<>();
        final Map<Integer, List<Object>> deleted = new HashMap<>();
        LogChain chain;
        int versions;
        private final Random random;
        private Sequence transaction = new Sequence(1, 0, 0);
        private long number;
        private int nextValue;
        private int copiedBelow;

        Source(Target target, Random random) {
            this.random = random;
            IntStream.range(0, KEYS).filter(any -> random.nextBoolean()).forEach(this::write);
            Sequence created = transaction.nextCopy();
            chain = (LogChain) BatchChain.ofCopied(new TableId("s", new Naming(NAME, target, created), created), SHAPE);
            chain.announce();
            send();
            for (int step = 0; step < 30 || chain.isCopying(); step++) {
                step();
                states.put(KeptColumns.timeOf(time()), Map.copyOf(rows));
                if (random.nextInt(3) == 0) {
                    send();
                }
            }
            send();
        }

        private long time() {
            return 1_000 * (1 + transaction.transaction());
        }

        private void send() {
            chain.drain(++number, time()).ifPresent(batches::add);
        }

        private Row write(int key) {
            rows.put(key, nextValue++);
            deleted.remove(key);
            versions++;
            return Row.of(key, rows.get(key));
        }

        private Row remove(int key) {
            deleted.put(key, List.of(key, rows.get(key), KeptColumns.timeOf(time())));
            return Row.of(key, rows.remove(key));
        }

        private void step() {
            int luck = random.nextInt(30);
            if (chain.isCopying() && luck < 10) {
                copyChunk();
                return;
            }
            if (luck == 0) {
                send();
                chain.copyAgain(transaction, number);
                copiedBelow = 0;
                chain.announce();
                send();
                return;
            }
            transaction = new Sequence(1, transaction.transaction() + 1, 0);
            if (luck <= 2) {
                empty(luck == 1);
            } else {
                IntStream.rangeClosed(0, random.nextInt(3))
                        .forEach(any -> change(random.nextInt(KEYS), random.nextInt(KEYS)));
            }
        }

        private void copyChunk() {
            rows.keySet().stream()
                    .filter(key -> key / 2 == copiedBelow / 2)
                    .forEach(key -> chain.copied(Row.of(key, rows.get(key))));
            copiedBelow += 2;
            if (copiedBelow == KEYS) {
                chain.endCopy();
            }
        }

        private void empty(boolean byDrop) {
            send();
            List.copyOf(rows.keySet()).forEach(this::remove);
            if (!byDrop) {
                chain.logTruncate(transaction, time());
                return;
            }
            chain.logDrop(transaction, time());
            chain.drop();
            send();
            transaction = new Sequence(1, transaction.transaction() + 1, 0);
            Naming naming = new Naming(NAME, chain.target(), chain.id().created());
            chain = (LogChain) BatchChain.ofEmpty(new TableId("s", naming, transaction), SHAPE);
            chain.announce();
        }

        private void change(int key, int other) {
            if (!rows.containsKey(key)) {
                chain.log(transaction, write(key), LogEntry.of(LogEntry.Kind.INSERT, time()));
            } else if (other == 0) {
                chain.log(transaction, remove(key), LogEntry.of(LogEntry.Kind.DELETE, time()));
            } else {
                Row before = remove(key);
                int now = rows.containsKey(other) ? key : other;
                String old = Json.print(Map.of("id", key, "v", before.get(1)));
                chain.log(
                        transaction,
                        write(now),
                        new LogEntry(
                                LogEntry.Kind.UPDATE, time(), old, now == key ? "" : RowKey.ofKeyed(SHAPE, before)));
            }
        }

        List<List<Object>> lastOfEachKey() {
            return Stream.concat(
                            deleted.values().stream(),
                            rows.entrySet().stream()
                                    .map(row -> Arrays.<Object>asList(row.getKey(), row.getValue(), null)))
                    .toList();
        }
    }
}
