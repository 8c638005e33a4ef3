package io.hivesync.order;

import io.hivesync.model.Names;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lives of a round. One that fails a step takes no further part, and neither do those that share its Hive table. */
final class Round {
    interface Step<T> {
        void run(T on) throws StoreException;
    }

    private final Set<TableId> tables;
    private final Stragglers stragglers;
    private final BooleanSupplier othersWait;
    private final Map<TableId, StoreException> failures = new ConcurrentHashMap<>();

    Round(Set<TableId> tables, Stragglers stragglers, BooleanSupplier othersWait) {
        this.othersWait = othersWait;
        this.tables = tables;
        this.stragglers = stragglers;
        failures.putAll(stragglers.takeBack(tables));
    }

    Map<TableId, StoreException> failures() {
        return failures;
    }

    List<TableId> healthy() {
        return tables.stream().filter(table -> !failures.containsKey(table)).toList();
    }

    /** One after another. */
    void eachLife(Step<TableId> step) {
        healthy().forEach(table -> attempt(table, step));
    }

    /** For the lives that have a Hive table of their own. Those that may contend for a name go one after another. */
    void eachOwn(Executor executor, Step<TableId> step) {
        CompletableFuture.allOf(grouped(Round::contendedName).stream()
                        .map(lives -> CompletableFuture.runAsync(
                                () -> lives.stream()
                                        .filter(life -> life.target().ownsTable())
                                        .forEach(life -> attempt(life, step)),
                                executor))
                        .toArray(CompletableFuture[]::new))
                .join();
    }

    private static Object contendedName(TableId life) {
        return Names.ascii(life.target().table().toString().toLowerCase(Locale.ROOT));
    }

    /** Once for each Hive table: with the life that owns it, or with those that write to a {@link StandingTable}. */
    void each(Executor executor, Step<TableId> own, Step<List<TableId>> standing) {
        eachGroup(executor, grouped(Stragglers::unitOf), lives -> {
            if (lives.get(0).target().ownsTable()) {
                own.run(lives.get(0));
            } else {
                standing.run(lives);
            }
        });
    }

    /** A group that is slow counts as failed, and its step goes on by itself. */
    void eachGroup(Executor executor, Collection<List<TableId>> groups, Step<List<TableId>> step) {
        List<Stragglers.Task> tasks = groups.stream()
                .map(group -> new Stragglers.Task(group, step, executor))
                .toList();
        int lives = healthy().size();
        Set<Stragglers.Task> left = stragglers.await(tasks, slow -> slow < lives || othersWait.getAsBoolean());
        for (Stragglers.Task task : tasks) {
            Optional<StoreException> fault =
                    left.contains(task) ? Optional.of(StoreException.unfinished()) : task.fault.join();
            fault.ifPresent(cause -> task.lives.forEach(life -> failures.put(life, cause)));
        }
    }

    private Collection<List<TableId>> grouped(Function<TableId, Object> key) {
        return healthy().stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private void attempt(TableId life, Step<TableId> step) {
        try {
            step.run(life);
        } catch (StoreException e) {
            failures.put(life, e);
        } catch (RuntimeException e) {
            failures.put(life, Round.unforeseen(e));
        }
    }

    static StoreException unforeseen(RuntimeException cause) {
        return StoreException.unclear("Writing it failed with " + Redaction.describe(cause) + " at "
                + Stream.of(cause.getStackTrace()).limit(3).toList() + ".");
    }
}
