package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.Location;
import io.hivesync.store.LogId;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryLedger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Re-cuts, splits, shuffles and repeats the batches of random histories, and fails the sinks between any two steps. */
class LogPropertyTest {
    private static final int SEEDS = Integer.getInteger("hivesync.seeds", 400);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DELAY = Duration.ofMinutes(5);
    private static final Target TARGET = new Target.Log(new TableName("shop", "t"), Target.Mode.ORC_LOG, true, false);

    @Test
    void eachChangeIsLoggedOnceAndNoPartitionIsAnnouncedEarly() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            List<Shard> shards = List.of(new Shard(random, "a"), new Shard(random, "b"));
            new Sink(random, "seed " + seed, LogScope.USUAL, shards).run();
            new Sink(
                            random,
                            "seed " + seed + ", deletes",
                            new LogScope(Set.of(Operation.DELETE), "_deletes", ZoneOffset.UTC),
                            shards)
                    .run();
        }
    }

    /** One source table, whose capture crashes and so sends changes again in other batches. */
    private static final class Shard {
        private final List<Batch> batches = new ArrayList<>();
        private final List<LogEntry> history = new ArrayList<>();

        Shard(Random random, String name) {
            TableDefinition shape = TableDefinition.of(
                    List.of(Column.of(1, "id", ColumnType.INT)), random.nextBoolean() ? List.of(0) : List.of());
            Sequence created = new Sequence(1, 0, 0);
            TableId id = new TableId("source", new Naming(new TableName("shop", name), TARGET, created), created);
            List<LogEntry.Kind> kinds =
                    List.of(LogEntry.Kind.INSERT, LogEntry.Kind.UPDATE, LogEntry.Kind.DELETE, LogEntry.Kind.TRUNCATE);
            long time = 1;
            for (int i = random.nextInt(30); i >= 0; i--) {
                time += random.nextLong(HOUR.toMillis() / 3);
                history.add(LogEntry.of(kinds.get(random.nextInt(kinds.size())), time));
            }
            BatchChain chain = BatchChain.ofEmpty(id, shape);
            long number = 1;
            chain.announce();
            batches.add(chain.drain(number, 0).orElseThrow());
            BatchChain.State stored = chain.state();
            int storedAt = 0;
            int next = 0;
            while (next < history.size()) {
                LogEntry entry = history.get(next++);
                Sequence transaction = new Sequence(1, next, 0);
                if (entry.kind() == LogEntry.Kind.TRUNCATE) {
                    ((LogChain) chain).logTruncate(transaction, entry.time());
                } else {
                    ((LogChain) chain).log(transaction, Row.of(next % 3), entry);
                }
                if (random.nextInt(3) == 0) {
                    batches.add(chain.drain(++number, entry.time()).orElseThrow());
                    int fate = random.nextInt(4);
                    if (fate == 0) {
                        chain = BatchChain.of(id, shape, stored);
                        next = storedAt;
                        number += 1000;
                    } else if (fate > 1) {
                        stored = chain.state();
                        storedAt = next;
                    }
                }
            }
            chain.announce();
            batches.add(chain.drain(++number, time).orElseThrow());
            chain.announce();
            batches.add(chain.drain(++number, Duration.ofDays(1).toMillis()).orElseThrow());
        }
    }

    /** A log that holds a row for each identity, as {@link LogStore#append} promises. */
    private static final class Sink implements LogStore, OpenPartitions {
        private final Random random;
        private final String trial;
        private final LogScope scope;
        private final List<Shard> shards;
        private final Map<List<Object>, LogRow> rows = new HashMap<>();
        private final MemoryLedger ledger = new MemoryLedger(this::mayFail);
        private final Set<OpenPartitions.Partition> open = new HashSet<>();
        private final Set<Instant> announced = new HashSet<>();

        Sink(Random random, String trial, LogScope scope, List<Shard> shards) {
            this.random = random;
            this.trial = trial;
            this.scope = scope;
            this.shards = shards;
        }

        void run() {
            // A sink can only wait for the shards that it has heard of.
            deliver(new ArrayList<>(
                    shards.stream().map(shard -> shard.batches.get(0)).toList()));
            List<Batch> queue = new ArrayList<>();
            for (Batch batch :
                    shards.stream().flatMap(shard -> shard.batches.stream()).toList()) {
                if (batch.changes().isEmpty() || random.nextInt(3) == 0) {
                    queue.add(batch);
                } else {
                    batch.splitByOperation().forEach((operation, part) -> {
                        if (scope.operations().contains(operation) || random.nextInt(4) == 0) {
                            queue.add(part);
                        }
                    });
                }
            }
            List<Batch> all = List.copyOf(queue);
            all.stream().filter(batch -> random.nextInt(3) == 0).forEach(queue::add);
            Collections.shuffle(queue, random);
            deliver(queue);

            assertThat(rows.values())
                    .as(trial)
                    .map(LogRow::entry)
                    .containsExactlyInAnyOrderElementsOf(expected().toList());
            assertThat(announced)
                    .as(trial)
                    .isEqualTo(rows.values().stream()
                            .map(LogPeriod.UTC_HOUR::startOf)
                            .collect(Collectors.toSet()));
            assertThat(open).as(trial).isEmpty();
            assertThat(ledger.progress().stream()
                            .collect(Collectors.toMap(Progress::table, life -> life, Progress::combine))
                            .values())
                    .as(trial)
                    .noneMatch(Progress::hasGap);

            announced.clear();
            deliver(new ArrayList<>(all));
            assertThat(announced).as(trial + ", repeated").isEmpty();
        }

        private Stream<LogEntry> expected() {
            return shards.stream()
                    .flatMap(shard -> shard.history.stream())
                    .filter(entry -> scope.operations().contains(entry.kind().operation()));
        }

        private void deliver(List<Batch> queue) {
            LogApplier applier = null;
            while (!queue.isEmpty()) {
                applier = applier == null
                        ? new LogApplier(
                                this, ledger, scope, this, Appliers.inTurn(Appliers.IGNORED, Duration.ofDays(1)))
                        : applier;
                List<Batch> round = queue.subList(0, Math.min(queue.size(), 1 + random.nextInt(4)));
                try {
                    if (applier.apply(List.copyOf(round), Instant.EPOCH).isEmpty()) {
                        Set<OpenPartitions.Partition> closed =
                                applier.closed(DELAY).keySet();
                        closed.forEach(this::announce);
                        remove(closed);
                        round.clear();
                    }
                } catch (StoreException e) {
                    applier = null;
                }
            }
        }

        private void announce(OpenPartitions.Partition partition) {
            long before = partition.end().toEpochMilli();
            assertThat(rows.values().stream()
                            .filter(row -> row.entry().time() < before)
                            .count())
                    .as("%s: the changes before %s", trial, partition.end())
                    .isEqualTo(expected().filter(entry -> entry.time() < before).count());
            announced.add(partition.start());
        }

        private void mayFail() throws StoreException {
            if (random.nextInt(25) == 0) {
                throw StoreException.retryable("a crash");
            }
        }

        @Override
        public Optional<Location> locate(LogId log) {
            return Optional.empty();
        }

        @Override
        public Optional<ClosedPartition> commit(LogId log, OpenPartitions.Partition partition) {
            return Optional.empty();
        }

        @Override
        public boolean prepare(LogId log, List<Batch> batches, LogScope scope) throws StoreException {
            mayFail();
            return false;
        }

        @Override
        public Optional<LogPeriod> period(LogId log) {
            return Optional.of(LogPeriod.UTC_HOUR);
        }

        @Override
        public boolean holdsAll(LogId log, List<LogRow> some) {
            return some.stream().allMatch(row -> rows.containsKey(row.identity()));
        }

        @Override
        public void append(LogId log, List<LogRow> some) throws StoreException {
            assertThat(some).as(trial).map(LogRow::identity).doesNotHaveDuplicates();
            for (LogRow row : some) {
                mayFail();
                rows.putIfAbsent(row.identity(), row);
            }
        }

        @Override
        public Set<OpenPartitions.Partition> all() {
            return Set.copyOf(open);
        }

        @Override
        public void add(Set<OpenPartitions.Partition> partitions) throws StoreException {
            mayFail();
            open.addAll(partitions);
        }

        @Override
        public void remove(Set<OpenPartitions.Partition> partitions) throws StoreException {
            mayFail();
            open.removeAll(partitions);
        }
    }
}
