package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.TableId;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a round's {@link Derivation}s, parents first. A table whose parent has not got that far waits at an earlier cut, and is
 * copied again if the wait does not end.
 */
final class CascadeSteps {
    /** For this long, a waiting table's batches go back to the queue. After that, only its next batch brings it a round. */
    private static final Duration EAGER = Duration.ofSeconds(30);

    /**
     * A table that is kept from its newest cut.
     *
     * @param newest the number of that cut
     */
    private record Wait(long watermark, long newest, Instant since, boolean copyAsked, boolean hopeless) {}

    private final MirrorStore store;
    private final ProgressCache cache;
    private final RoundContext context;

    /** A step that was too slow for its round leaves its result here for the next. */
    private final Map<TableId, Derivation.Result> results = new ConcurrentHashMap<>();

    private final Map<TableId, Wait> waits = new HashMap<>();
    private final Set<TableId> emptied = ConcurrentHashMap.newKeySet();

    CascadeSteps(MirrorStore store, ProgressCache cache, RoundContext context) {
        this.store = store;
        this.cache = cache;
        this.context = context;
    }

    /** Notes that a table had to be made again. Its rows can then no longer tell the tables below what a cascade has done. */
    void lostRows(TableId table) {
        emptied.add(table);
    }

    /** Returns what is left due of each healthy table that has cascades, with the derived rows. That may be no batch. */
    Map<TableId, DueBatches> run(Round round, Map<TableId, DueBatches> due, Instant now) throws StoreException {
        Map<TableId, DueBatches> left = new LinkedHashMap<>(Maps.filterEntries(
                due,
                own -> !round.failures().containsKey(own.getKey())
                        && cascadesOf(own.getValue()).findAny().isPresent()));
        Map<TableId, DueBatches> derived = new HashMap<>();
        while (!left.isEmpty()) {
            Map<TableId, DueBatches> level = nextLevel(left);
            left.keySet().removeAll(level.keySet());
            derive(round, level);
            for (Map.Entry<TableId, DueBatches> own : level.entrySet()) {
                TableId table = own.getKey();
                if (!round.failures().containsKey(table)) {
                    Derivation.Result result = requireNonNull(results.remove(table));
                    derived.put(table, own.getValue().upTo(result.upTo()).with(result.changes()));
                    noteWait(table, own.getValue(), result, now);
                }
            }
        }
        return derived;
    }

    private Stream<Cascade> cascadesOf(DueBatches due) {
        return due.batches().stream()
                .filter(batch ->
                        !batch.cascades().isEmpty() && batch.cut() != null && isFresh(cache.get(batch.table()), batch))
                .flatMap(batch -> batch.cascades().stream());
    }

    private boolean isFresh(Progress before, Batch batch) {
        return batch.coverage().number() > before.watermark().number()
                && !context.stragglers().isWritten(batch);
    }

    // Two tables await each other only if their foreign keys were turned around. Each then gets as far as it can.
    private Map<TableId, DueBatches> nextLevel(Map<TableId, DueBatches> left) {
        Map<TableId, DueBatches> free = Maps.filterValues(
                left, own -> cascadesOf(own).map(Cascade::above).noneMatch(left::containsKey));
        return new LinkedHashMap<>(free.isEmpty() ? left : free);
    }

    /** An outage fails the whole round, since the parents would otherwise be committed without their children. */
    private void derive(Round round, Map<TableId, DueBatches> level) throws StoreException {
        Map<TableId, Derivation> derivations = new HashMap<>();
        level.forEach((table, own) -> {
            Progress before = cache.get(table);
            long watermark = before.watermark().number();
            Derivation.Result earlier = results.get(table);
            Wait wait = waits.get(table);
            if (emptied.contains(table) || (wait != null && wait.hopeless() && wait.watermark() == watermark)) {
                results.put(table, new Derivation.Result(watermark, watermark, List.of(), true));
            } else if (earlier == null
                    || earlier.from() != watermark
                    || !own.cutsBetween(watermark, Long.MAX_VALUE).contains(earlier.upTo())) {
                derivations.put(table, new Derivation(store, cache, before, own, batch -> isFresh(before, batch)));
            }
        });
        AtomicReference<@Nullable StoreException> outage = new AtomicReference<>();
        round.write(
                "follow cascades", derivations.keySet().stream().map(List::of).toList(), one -> {
                    Derivation derivation = requireNonNull(derivations.get(one.get(0)));
                    try {
                        results.put(one.get(0), derivation.run());
                    } catch (StoreException first) {
                        try {
                            cache.load();
                        } catch (StoreException e) {
                            outage.set(e);
                            throw e;
                        }
                        results.put(one.get(0), derivation.run());
                    }
                });
        StoreException failure = outage.get();
        if (failure != null) {
            throw failure;
        }
    }

    private void noteWait(TableId table, DueBatches due, Derivation.Result result, Instant now) throws StoreException {
        long newest =
                due.cutsBetween(0, Long.MAX_VALUE).stream().max(Long::compare).orElse(0L);
        Wait earlier = waits.remove(table);
        if (result.upTo() >= newest) {
            return;
        }
        boolean goesOn = earlier != null && earlier.watermark() == result.upTo();
        Instant since = goesOn ? requireNonNull(earlier).since() : now;
        boolean asked = goesOn && requireNonNull(earlier).copyAsked();
        if (!asked && (result.hopeless() || !now.isBefore(since.plus(context.gapPatience())))) {
            String reason = result.hopeless()
                    ? "the rows that a foreign key's cascade has changed are too many, or can no longer be found"
                    : "a foreign key's cascade never came through the table above it";
            Set<TableId> reach = new LinkedHashSet<>(List.of(table));
            cascadesOf(due).forEach(cascade -> addBelow(cascade, reach));
            for (TableId one : reach) {
                context.repairs().request(cache.get(one), newest, reason);
            }
            asked = true;
        }
        waits.put(table, new Wait(result.upTo(), newest, since, asked, result.hopeless()));
    }

    private static void addBelow(Cascade cascade, Set<TableId> reach) {
        for (Cascade.Link link : cascade.below()) {
            reach.add(link.child());
            addBelow(link.cascade(), reach);
        }
    }

    /** Returns whether a table should have another round soon, although no batch of it may be left in the queue. */
    boolean wantsRound(TableId table, Instant now) {
        Wait wait = waits.get(table);
        Progress progress = cache.get(table);
        if (wait != null
                && (progress.watermark().number() >= wait.newest()
                        || cache.historyOf(progress).isAbandoned(progress))) {
            waits.remove(table);
            return false;
        }
        return wait != null && !wait.copyAsked() && now.isBefore(wait.since().plus(EAGER));
    }
}
