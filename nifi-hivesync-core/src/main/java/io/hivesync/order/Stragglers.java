package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.Part;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Hive tables that a round has gone on without, because their step was slow. The step runs to its end, and when their batches come
 * again, it is not repeated.
 */
public final class Stragglers {
    private static final Duration POLL = Duration.ofMillis(200);

    /** One step for some lives. */
    static final class Task {
        final List<TableId> lives;
        final CompletableFuture<Optional<StoreException>> fault;
        private volatile Instant started = Instant.MAX;

        Task(List<TableId> lives, Round.Step<List<TableId>> step, Executor executor) {
            this.lives = lives;
            this.fault = CompletableFuture.supplyAsync(
                    () -> {
                        started = Instant.now();
                        try {
                            step.run(lives);
                            return Optional.empty();
                        } catch (StoreException e) {
                            return Optional.of(e);
                        } catch (RuntimeException e) {
                            return Optional.of(Round.unforeseen(e));
                        }
                    },
                    executor);
        }
    }

    private record Merged(
            TableId life, long number, @Nullable Part part) {
        Merged(Batch batch) {
            this(batch.table(), batch.coverage().number(), batch.part());
        }
    }

    private final Duration patience;
    private final Map<Object, Task> left = new HashMap<>();
    private final Set<Merged> merged = ConcurrentHashMap.newKeySet();

    /** Takes how long a step may hold up other tables. */
    public Stragglers(Duration patience) {
        this.patience = patience;
    }

    /** For a sink whose rounds wait for every table. */
    static Stragglers none() {
        return new Stragglers(ChronoUnit.CENTURIES.getDuration());
    }

    /**
     * Equal for the lives that write to one Hive table. A user's table takes one source table, which must not fail along with another
     * that aims at it.
     */
    public static Object unitOf(TableId life) {
        Target target = life.target();
        return target.ownsTable() ? life : target.existing() ? List.of(target, life.origin()) : target;
    }

    /** Whether its batches must wait. */
    public boolean isAtWork(TableId life) {
        Task task = left.get(unitOf(life));
        return task != null && !task.fault.isDone();
    }

    public long atWork() {
        return left.values().stream()
                .distinct()
                .filter(task -> !task.fault.isDone())
                .count();
    }

    public boolean hasMerged() {
        return !merged.isEmpty();
    }

    /** Whether only its progress is still to be recorded. It should then come without newer batches, which would be slow again. */
    public boolean isMerged(TableId life, long number, @Nullable Part part) {
        return merged.contains(new Merged(life, number, part));
    }

    boolean isLeft(TableId life) {
        return left.containsKey(unitOf(life));
    }

    void merged(List<Batch> batches) {
        batches.forEach(batch -> merged.add(new Merged(batch)));
    }

    void ended(List<Batch> batches) {
        batches.forEach(batch -> merged.remove(new Merged(batch)));
    }

    /** The batches without the rows that are merged. */
    List<Batch> remaining(List<Batch> batches) {
        return batches.stream()
                .map(batch -> merged.contains(new Merged(batch))
                        ? new Batch(
                                batch.table(),
                                batch.naming(),
                                batch.definition(),
                                batch.coverage(),
                                List.of(),
                                batch.part())
                        : batch)
                .toList();
    }

    /** Waits for the steps that were left for these lives, and returns the faults that they ended with. */
    Map<TableId, StoreException> takeBack(Set<TableId> lives) {
        Map<TableId, StoreException> faults = new HashMap<>();
        Map<TableId, Task> tasks = new HashMap<>();
        lives.forEach(life -> tasks.compute(life, (any, none) -> left.get(unitOf(life))));
        tasks.keySet().forEach(life -> left.remove(unitOf(life)));
        tasks.forEach((life, task) -> task.fault.join().ifPresent(fault -> faults.put(life, fault)));
        return faults;
    }

    /**
     * Waits for tasks, and returns those that are left to go on by themselves.
     *
     * @param holdsUpOthers takes the number of lives that are slow
     */
    Set<Task> await(List<Task> tasks, IntPredicate holdsUpOthers) {
        CompletableFuture<?> all =
                CompletableFuture.allOf(tasks.stream().map(task -> task.fault).toArray(CompletableFuture[]::new));
        while (!endsSoon(all)) {
            Instant longAgo = Instant.now().minus(patience);
            Set<Task> slow = tasks.stream().filter(task -> !task.fault.isDone()).collect(Collectors.toSet());
            if (slow.stream().allMatch(task -> task.started.isBefore(longAgo))
                    && holdsUpOthers.test(
                            slow.stream().mapToInt(task -> task.lives.size()).sum())) {
                slow.forEach(task -> task.lives.forEach(life -> left.put(unitOf(life), task)));
                return slow;
            }
        }
        return Set.of();
    }

    private static boolean endsSoon(CompletableFuture<?> work) {
        return work.handle((any, fault) -> true)
                .completeOnTimeout(false, POLL.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
