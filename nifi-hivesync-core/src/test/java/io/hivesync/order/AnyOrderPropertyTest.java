package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Phase;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryStore;
import io.hivesync.testing.RandomHistory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Splits, shuffles and repeats the batches of random histories. Run more seeds with -Dhivesync.seeds=100000. */
class AnyOrderPropertyTest {
    private static final int SEEDS = Integer.getInteger("hivesync.seeds", 1500);

    @Test
    void anyOrderAndAnyRepeatsGiveTheSourceTable() {
        tryEach(SEEDS, random -> List.of(new RandomHistory(random, "a"), new RandomHistory(random, "b")));
    }

    @Test
    void shardsThatShareATableLeaveEachOtherAlone() {
        Target merged = new Target.Shards(new TableName("all", "t"));
        tryEach(
                SEEDS / 2,
                random -> List.of(new RandomHistory(random, "a", merged), new RandomHistory(random, "b", merged)));
    }

    private static void tryEach(int seeds, Function<Random, List<RandomHistory>> sources) {
        IntStream.range(0, seeds).parallel().forEach(seed -> {
            try {
                new Trial(seed).run(sources);
            } catch (StoreException e) {
                throw new AssertionError("seed " + seed, e);
            }
        });
    }

    /** Two writers that fail, restart and run whole rounds in the middle of each other's. */
    private static final class Trial {
        private final int seed;
        private final Random random;
        private final MemoryStore store = new MemoryStore();
        private final List<Batch> queue = new ArrayList<>();
        private final BatchApplier[] writers = {newWriter(), newWriter()};

        Trial(int seed) {
            this.seed = seed;
            this.random = new Random(seed * 0x9e3779b97f4a7c15L);
            // A third of the seeds for each write path, and a third for a mix.
            Random paths = new Random(seed);
            store.isDirect = () -> seed % 3 == 2 ? paths.nextBoolean() : seed % 3 == 1;
        }

        private BatchApplier newWriter() {
            return Appliers.of(store, Appliers.IGNORED);
        }

        void run(Function<Random, List<RandomHistory>> sources) throws StoreException {
            List<RandomHistory> histories = sources.apply(random);
            histories.forEach(history -> history.batches.forEach(this::enqueue));
            List<Batch> all = List.copyOf(queue);
            disorder(all);
            while (!queue.isEmpty()) {
                int writer = random.nextInt(2);
                store.between = () -> interfere(1 - writer);
                round(writer);
            }

            store.between = () -> {};
            BatchApplier last = newWriter();
            last.apply(histories.stream().map(RandomHistory::heartbeat).toList(), Instant.EPOCH);
            histories.forEach(this::assertEqual);

            last.beginSweep().run();
            last.beginSweep().run();
            assertThat(store.tombstones).as("seed %d", seed).allMatch(left -> left.kind() == Tombstone.Kind.SETTLED);
            for (Batch batch : all) {
                newWriter().apply(List.of(batch), Instant.EPOCH);
            }
            histories.forEach(this::assertEqual);
        }

        private void enqueue(Batch batch) {
            boolean routed = !batch.changes().isEmpty() && random.nextInt(3) == 0;
            queue.addAll(routed ? batch.splitByOperation().values() : List.of(batch));
        }

        // A short reach keeps the watermark moving, so that sweeps meet late repeats.
        private void disorder(List<Batch> all) {
            int reach = random.nextBoolean() ? 3 : all.size();
            for (int i = 0; i < queue.size(); i++) {
                Collections.swap(queue, i, Math.min(queue.size() - 1, i + random.nextInt(reach)));
            }
            for (Batch batch : all) {
                if (random.nextInt(3) == 0) {
                    queue.add(random.nextInt(queue.size() + 1), batch);
                }
            }
        }

        private void round(int writer) {
            List<Batch> front = queue.subList(0, Math.min(queue.size(), 1 + random.nextInt(4)));
            List<Batch> taken = List.copyOf(front);
            front.clear();
            try {
                Set<TableId> failed =
                        writers[writer].apply(taken, Instant.EPOCH).keySet();
                taken.stream().filter(batch -> failed.contains(batch.table())).forEach(this::requeue);
                if (random.nextInt(3) == 0) {
                    writers[writer].beginSweep().run();
                }
            } catch (StoreException e) {
                taken.forEach(this::requeue);
                writers[writer] = newWriter();
            }
        }

        private void requeue(Batch batch) {
            queue.add(random.nextInt(queue.size() + 1), batch);
        }

        private void interfere(int otherWriter) throws StoreException {
            int choice = random.nextInt(60);
            if (choice == 0) {
                throw StoreException.retryable("an outage");
            }
            if (choice < 4) {
                MemoryStore.Interruption outer = store.between;
                store.between = () -> {};
                for (int rounds = 1 + random.nextInt(8); rounds > 0; rounds--) {
                    round(otherWriter);
                }
                store.between = outer;
            }
        }

        private void assertEqual(RandomHistory history) {
            if (history.id().target().shards()) {
                assertThat(store.rowsOfShard(history.id(), history.definition()))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(history.expectedRows());
                return;
            }
            TableId table = store.visible().get(history.name());
            assertThat(store.visible().keySet()).as("seed %d", seed).hasSize(2).contains(history.name());
            assertThat(store.definition(table)).as("seed %d", seed).isEqualTo(history.definition());
            assertThat(store.rows(table))
                    .as("seed %d, key %s", seed, history.definition().key())
                    .containsExactlyInAnyOrderElementsOf(history.expectedRows());
            Progress progress = store.progressOf(table);
            assertThat(progress.hasGap()).as("seed %d", seed).isFalse();
            assertThat(progress.watermark().phase()).as("seed %d", seed).isEqualTo(Phase.STREAMING);
        }
    }
}
