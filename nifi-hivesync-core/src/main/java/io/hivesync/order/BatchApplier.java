package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The sink's side of the ordering rules. A round writes tombstones, then merges, then records progress, so that it can
 * stop anywhere and be run again. Tables merge in parallel and share the bookkeeping statements.
 */
public final class BatchApplier {
    private static final int SMALL_PLAN = 1_000;
    private static final int PLANS_TOGETHER = 25;

    private final MirrorStore store;
    private final RepairRequests repairs;
    private final Executor merges;
    private final GapWatch gaps;
    private final ProgressCache book = new ProgressCache();
    private final NameReconciler arranger;
    private final SharedTables standing;
    private final Stragglers stragglers;
    private final Queue<Progress> purged = new ConcurrentLinkedQueue<>();
    private final Set<TableId> converting = new HashSet<>();
    private boolean current;

    public BatchApplier(MirrorStore store, RepairRequests repairs, Executor merges, Duration gapPatience) {
        this(store, repairs, merges, gapPatience, Stragglers.none());
    }

    public BatchApplier(
            MirrorStore store, RepairRequests repairs, Executor merges, Duration gapPatience, Stragglers stragglers) {
        this.stragglers = stragglers;
        this.store = store;
        this.repairs = repairs;
        this.merges = merges;
        this.arranger = new NameReconciler(store, book);
        this.standing = new SharedTables(store, book, repairs);
        this.gaps = new GapWatch(gapPatience, repairs);
    }

    /** Has the next round read the stored progress first. */
    public void expectOtherWriters() {
        current = false;
    }

    /**
     * Applies one round.
     *
     * @return the tables whose batches must come again, with the reason; the others are done
     * @throws StoreException where the shared bookkeeping failed, and so every batch must come again
     */
    public Map<TableId, StoreException> apply(List<Batch> batches, Instant now) throws StoreException {
        return apply(batches, now, () -> false);
    }

    /** The same, with a test of whether batches of other tables wait for the next round. A slow table is then left behind too. */
    public Map<TableId, StoreException> apply(List<Batch> batches, Instant now, BooleanSupplier othersWait)
            throws StoreException {
        Map<TableId, List<Batch>> byTable = new LinkedHashMap<>();
        for (Batch batch : batches) {
            byTable.computeIfAbsent(batch.table(), table -> new ArrayList<>()).add(batch);
        }
        Round round = new Round(byTable.keySet(), stragglers, othersWait);
        try {
            refresh(byTable);
            current = false;
            write(round, byTable);
        } finally {
            byTable.forEach((table, own) -> {
                if (!stragglers.isLeft(table)) {
                    stragglers.ended(own);
                }
            });
        }
        // A writer that went by an old view would bring back a table that another has dropped or replaced meanwhile.
        if (round.healthy().stream().anyMatch(arranger::isDue)) {
            book.load(store);
        }
        byTable.forEach((table, own) -> gaps.note(own, round.failures().get(table)));
        round.eachLife(table -> {
            arranger.arrange(table);
            Progress life = book.get(table);
            if (book.lineageOf(life).isFed(table)) {
                gaps.observe(life, now);
                if (store.awaitsConversion(table)) {
                    convert(life);
                }
            }
        });
        round.failures().keySet().forEach(arranger::forget);
        current = round.failures().isEmpty();
        return round.failures();
    }

    private void write(Round round, Map<TableId, List<Batch>> byTable) throws StoreException {
        if (!purged.isEmpty()) {
            record(withPurged(new HashMap<>()));
        }
        Map<TableId, MergePlan> plans = new ConcurrentHashMap<>();
        Map<TableId, Progress> reached = new ConcurrentHashMap<>();
        Function<TableId, List<Batch>> remaining = table -> stragglers.remaining(requireNonNull(byTable.get(table)));
        Consumer<TableId> merged = table -> stragglers.merged(requireNonNull(byTable.get(table)));
        byTable.forEach((table, own) -> reached.put(table, advance(table, own)));
        round.eachOwn(merges, table -> plans.put(table, prepare(table, remaining.apply(table), reached.values())));
        store.announce(plans.values());
        Set<TableId> together = ConcurrentHashMap.newKeySet();
        round.eachGroup(merges, smallGroups(round, plans), lives -> {
            Set<TableId> done = store.mergeTogether(lives.stream()
                    .map(table -> requireNonNull(plans.get(table)))
                    .toList());
            together.addAll(done);
            done.forEach(merged);
        });
        round.each(
                merges,
                table -> {
                    if (!together.contains(table)) {
                        merge(requireNonNull(plans.get(table)));
                        merged.accept(table);
                    }
                },
                lives -> {
                    standing.merge(
                            lives.stream()
                                    .map(table -> requireNonNull(reached.get(table)))
                                    .toList(),
                            lives.stream()
                                    .map(table -> MergePlan.of(book.get(table), remaining.apply(table)))
                                    .toList());
                    lives.forEach(merged);
                });
        reached.replaceAll((table, progress) -> progress.combine(book.get(table)));
        purge(round, Map.copyOf(reached));
        repairStruck(round.failures());
        Map<TableId, Progress> healthy = new HashMap<>(reached);
        healthy.keySet().removeAll(round.failures().keySet());
        record(withPurged(healthy));
    }

    private static Collection<List<TableId>> smallGroups(Round round, Map<TableId, MergePlan> plans) {
        List<TableId> small = round.healthy().stream()
                .filter(table -> {
                    MergePlan plan = plans.get(table);
                    return plan != null && !plan.rows().isEmpty() && plan.rows().size() <= SMALL_PLAN;
                })
                .toList();
        return IntStream.iterate(0, first -> first < small.size() - 1, first -> first + PLANS_TOGETHER)
                .mapToObj(first -> small.subList(first, Math.min(small.size(), first + PLANS_TOGETHER)))
                .toList();
    }

    // A purge may end after its round.
    private List<Progress> withPurged(Map<TableId, Progress> reached) {
        for (Progress life = purged.poll(); life != null; life = purged.poll()) {
            reached.merge(life.table(), life, Progress::combine);
        }
        return List.copyOf(reached.values());
    }

    /** The slow part of a sweep. It may run on another thread, beside rounds but not beside another sweep. */
    public interface Sweep {
        void finish() throws StoreException;
    }

    /** Removes tombstones in two passes, so that a writer still at work has a whole interval to see the first. */
    public Sweep beginSweep() throws StoreException {
        Set<Progress> copiedOver = book.copiedOver();
        if (!copiedOver.isEmpty()) {
            store.dropAside(copiedOver.stream().map(Progress::table).collect(Collectors.toSet()));
        }
        // Only its progress keeps a late batch of a renamed life from taking the old name again.
        Set<TableId> needless = copiedOver.stream()
                .filter(life -> life.naming().equals(life.table().first()))
                .map(Progress::table)
                .collect(Collectors.toSet());
        if (!needless.isEmpty()) {
            store.discard(needless);
            book.remove(needless);
        }
        List<Tombstone> settled = book.all().stream()
                .map(progress -> Tombstone.settled(progress.table(), settledOf(progress)))
                .toList();
        return () -> {
            Set<String> tables = store.sweep();
            store.write(
                    settled.stream().filter(one -> tables.contains(one.table())).toList());
        };
    }

    // The watermark of a life that has been given up may never move again.
    private Sequence settledOf(Progress life) {
        return life.table().target().ownsTable() && book.lineageOf(life).hasGivenUp(life)
                ? life.table().created().endOfEpoch()
                : life.watermark().settled();
    }

    // Another writer may have filled a gap, or know a life of the table that decides where a new one is made.
    private void refresh(Map<TableId, List<Batch>> byTable) throws StoreException {
        boolean routine = current;
        for (Map.Entry<TableId, List<Batch>> entry : byTable.entrySet()) {
            Progress before = book.get(entry.getKey());
            Progress after = advance(entry.getKey(), entry.getValue());
            routine &= before.watermark().number() > 0 && !after.hasGap();
        }
        if (!routine) {
            book.load(store);
        }
    }

    private MergePlan prepare(TableId table, List<Batch> batches, Collection<Progress> round) throws StoreException {
        if (!store.exists(advance(table, batches)) && !existsUnderANewerName(table, batches)) {
            Progress life = advance(table, batches);
            long lost = book.get(table).newestNumber();
            boolean needsCopy = lost > 0 && book.lineageOf(life).isFed(table);
            // It names the last batch that was applied, so that a table which cannot be made is copied only once.
            if (needsCopy) {
                repairs.request(life, lost, "its Hive table was missing");
            }
            arranger.forget(table);
            store.create(life, MergePlan.definitionsOf(batches), book.lineageOf(life), predecessorsOf(life, round));
            if (needsCopy && life.hasGap()) {
                repairs.request(life, life.newestMissing(), "batches were lost while its Hive table could not be made");
            }
        }
        return MergePlan.of(book.get(table), batches);
    }

    // One of them may have got the name in this very round.
    private List<Progress> predecessorsOf(Progress life, Collection<Progress> round) {
        NameHistory lineage = book.lineageOf(life);
        for (Progress other : round) {
            if (other.table().source().equals(lineage.source())
                    && other.naming().route().equals(lineage.route())) {
                lineage = lineage.with(other);
            }
        }
        Deque<Progress> earlier = new ArrayDeque<>();
        lineage.lives().stream()
                .takeWhile(other -> !other.table().equals(life.table()))
                .forEach(earlier::push);
        return List.copyOf(earlier);
    }

    private void convert(Progress life) throws StoreException {
        if (!life.table().target().ownsTable()) {
            standing.convert(life.table().target());
        } else if (!converting.contains(life.table())) {
            repairs.request(life, RepairRequests.ANEW, SharedTables.OTHER_ZONE);
            converting.add(life.table());
        }
    }

    // Another writer records a name before it moves a table there.
    private boolean existsUnderANewerName(TableId table, List<Batch> batches) throws StoreException {
        if (book.get(table).newestNumber() == 0) {
            return false;
        }
        book.load(store);
        return store.exists(advance(table, batches));
    }

    private void merge(MergePlan plan) throws StoreException {
        store.reshape(plan.table(), plan.definitions());
        if (!plan.rows().isEmpty()) {
            store.merge(plan);
        }
    }

    private Progress advance(TableId table, List<Batch> batches) {
        Progress progress = book.get(table);
        for (Batch batch : batches) {
            progress = progress.with(batch);
        }
        return progress;
    }

    // The SETTLED tombstone goes first, so that no other writer brings back what the purge removes.
    private void purge(Round round, Map<TableId, Progress> reached) throws StoreException {
        store.write(reached.values().stream()
                .filter(progress -> progress.table().target().ownsTable() && progress.needsPurge())
                .map(progress -> Tombstone.settled(
                        progress.table(), progress.watermark().floor().previous()))
                .toList());
        round.each(
                merges,
                table -> {
                    Progress progress = requireNonNull(reached.get(table));
                    if (progress.needsPurge()) {
                        store.purge(table, progress.watermark().floor());
                        purged.add(progress.afterPurge());
                    }
                },
                lives -> purged.addAll(standing.purge(lives.stream()
                        .map(table -> requireNonNull(reached.get(table)))
                        .toList())));
    }

    private void repairStruck(Map<TableId, StoreException> failures) throws StoreException {
        List<TableId> struck = failures.entrySet().stream()
                .flatMap(failure -> failure
                        .getValue()
                        .wrongTable()
                        .map(swappedIn -> failure.getKey().target().ownsTable() ? swappedIn : failure.getKey())
                        .stream())
                .toList();
        for (TableId table : struck) {
            book.load(store);
            Progress life = book.get(table);
            repairs.request(life, Math.max(1, life.newestNumber()), "another node swapped it in during a write");
        }
    }

    private void record(List<Progress> reached) throws StoreException {
        store.record(reached);
        reached.forEach(book::add);
    }
}
