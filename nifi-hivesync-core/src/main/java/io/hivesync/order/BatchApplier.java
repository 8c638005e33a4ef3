package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.status.ProgressRecorder;
import io.hivesync.status.Zones;
import io.hivesync.store.Destination;
import io.hivesync.store.Ledger;
import io.hivesync.store.Location;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The ordering rules for mirrors. A round holds the changes, commits them, and then records progress, so it can stop anywhere
 * and be run again. Tables commit in parallel, and share one write to the ledger.
 */
public final class BatchApplier implements Applier {
    private static final int SMALL_PLAN = 1_000;
    private static final int PLANS_TOGETHER = 25;

    private final RoundContext context;
    private final RepairRequests repairs;
    private final MirrorStore store;
    private final MirrorCatalog catalog;
    private final ProgressCache cache;
    private final ProgressRecorder recorder;
    private final GapWatch gaps;
    private final NameReconciler names;
    private final SharedTables shared;

    /** A purge may end after its round, so its progress waits here for the next write to the ledger. */
    private final Queue<Progress> purged = new ConcurrentLinkedQueue<>();

    private final Set<TableId> converting = new HashSet<>();
    private boolean cacheIsCurrent;

    public BatchApplier(Destination destination, RoundContext context) throws StoreException {
        Ledger ledger = destination.ledger();
        this.context = context;
        this.repairs = context.repairs();
        this.store = destination.mirrors();
        this.catalog = store.catalog();
        this.cache = new ProgressCache(ledger, catalog);
        this.recorder = new ProgressRecorder(ledger, context.zones(), this::locate);
        this.names = new NameReconciler(catalog, cache, recorder);
        this.shared = new SharedTables(store, cache, repairs);
        this.gaps = new GapWatch(context.gapPatience(), repairs);
    }

    @Override
    public void expectOtherWriters() {
        cacheIsCurrent = false;
    }

    @Override
    public Optional<Location> locate(TableId generation) {
        Target target = generation.target();
        return target.ownsTable()
                ? catalog.locate(generation)
                : Optional.of(new Location(
                        HiveName.of(target.table()), false, store.shared(target).zone(), Optional.empty()));
    }

    @Override
    public Map<TableId, StoreException> apply(List<Batch> batches, Instant now, BooleanSupplier othersWait)
            throws StoreException {
        try (Round round = new Round(batches, context, othersWait)) {
            refresh(round);
            write(round);
            names.reconcile(round);
            round.batches()
                    .forEach(
                            (generation, own) -> gaps.note(own, round.failures().get(generation)));
            round.inTurn("check for gaps", id -> {
                Progress generation = cache.get(id);
                if (cache.isFed(generation)) {
                    gaps.observe(generation, now);
                    convertIfWanted(generation);
                }
            });
            round.failures().keySet().forEach(names::forget);
            cacheIsCurrent = round.failures().isEmpty();
            return round.failures();
        }
    }

    /** Reads the ledger if another writer may have filled a gap, or may know a generation that decides where a new one is made. */
    private void refresh(Round round) throws StoreException {
        boolean routine = cacheIsCurrent
                && round.batches().entrySet().stream()
                        .allMatch(own -> cache.get(own.getKey()).watermark().number() > 0
                                && !advance(own.getKey(), own.getValue()).hasGap());
        cacheIsCurrent = false;
        if (!routine) {
            cache.load();
        }
    }

    private void write(Round round) throws StoreException {
        record(new HashMap<>());
        Map<TableId, Progress> reached = new ConcurrentHashMap<>();
        round.batches().forEach((generation, own) -> reached.put(generation, advance(generation, own)));
        Map<TableId, MergePlan> plans = new ConcurrentHashMap<>();
        round.prepare(group -> {
            for (TableId generation : group) {
                List<Batch> remaining = context.stragglers().remaining(round.batchesOf(generation));
                if (MergePlan.definitionsOf(remaining).isEmpty()) {
                    // A repeated drop has nothing to write, and must not bring back a table that someone has removed.
                    round.written(generation);
                } else if (generation.target().ownsTable()) {
                    createIfAbsent(generation, remaining, reached.values());
                }
                plans.put(generation, MergePlan.of(cache.get(generation), remaining));
            }
        });
        commit(round, plans, reached);
        reached.replaceAll((generation, progress) -> progress.combine(cache.get(generation)));
        purge(round, Map.copyOf(reached));
        repairWronglyWritten();
        Map<TableId, Progress> healthy = new HashMap<>(reached);
        healthy.keySet().removeAll(round.failures().keySet());
        record(healthy);
        round.logRecorded(cache::get, this::locate);
    }

    private void commit(Round round, Map<TableId, MergePlan> plans, Map<TableId, Progress> reached)
            throws StoreException {
        List<MergePlan> own = valuesOf(round.healthy(), plans).stream()
                .filter(plan -> plan.table().target().ownsTable())
                .toList();
        MirrorStore.HeldChanges held = store.hold(own);
        List<TableId> small = own.stream()
                .filter(plan -> !plan.rows().isEmpty() && plan.rows().size() <= SMALL_PLAN)
                .map(MergePlan::table)
                .toList();

        round.write(
                "commit together",
                Lists.partition(small, PLANS_TOGETHER).stream()
                        .filter(group -> group.size() > 1)
                        .toList(),
                group -> held.commitTogether(group).forEach(round::written));
        round.write(
                "commit",
                round.tables().stream()
                        .filter(group -> !group.stream().allMatch(round::isWritten))
                        .toList(),
                group -> {
                    if (group.get(0).target().ownsTable()) {
                        held.commit(group.get(0));
                    } else {
                        shared.merge(valuesOf(group, reached), valuesOf(group, plans));
                    }
                    group.forEach(round::written);
                });
    }

    private static <T> List<T> valuesOf(List<TableId> generations, Map<TableId, T> values) {
        return generations.stream()
                .map(generation -> requireNonNull(values.get(generation)))
                .toList();
    }

    /** The SETTLED tombstones go first, so that no other writer brings back what a purge removes. */
    private void purge(Round round, Map<TableId, Progress> reached) throws StoreException {
        Predicate<Progress> ownPurge = progress -> progress.target().ownsTable() && progress.needsPurge();
        store.settle(reached.values().stream()
                .filter(ownPurge)
                .map(progress -> Tombstone.settled(
                        progress.table(), progress.watermark().floor().previous()))
                .toList());
        List<List<TableId>> due = round.tables().stream()
                .filter(group -> !group.get(0).target().ownsTable() || ownPurge.test(reached.get(group.get(0))))
                .toList();
        round.write("purge", due, group -> {
            List<Progress> generations = valuesOf(group, reached);
            Progress first = generations.get(0);
            if (first.target().ownsTable()) {
                store.purge(first.table(), first.watermark().floor());
                purged.add(first.afterPurge());
            } else {
                purged.addAll(shared.purge(generations));
            }
        });
    }

    /** A generation stays in the set until its request is stored, so a failure here or before only delays the copy. */
    private void repairWronglyWritten() throws StoreException {
        for (TableId id : context.wronglyWritten()) {
            cache.load();
            Progress generation = cache.get(id);
            repairs.request(
                    generation, Math.max(1, generation.newestNumber()), "another node swapped it in during a write");
            context.wronglyWritten().remove(id);
        }
    }

    private void record(Map<TableId, Progress> reached) throws StoreException {
        for (Progress generation = purged.poll(); generation != null; generation = purged.poll()) {
            reached.merge(generation.table(), generation, Progress::combine);
        }
        if (!reached.isEmpty()) {
            recorder.record(List.copyOf(reached.values()));
            reached.values().forEach(cache::add);
        }
    }

    /** Tombstones go in two sweeps, so that a writer which is still at work has a whole interval to see the SETTLED one. */
    @Override
    public Sweep beginSweep() throws StoreException {
        Set<Progress> copiedOver = cache.copiedOver();
        if (!copiedOver.isEmpty()) {
            catalog.drop(copiedOver.stream().map(Progress::table).collect(Collectors.toSet()));
        }
        // A renamed generation keeps its progress, which alone stops a late batch from taking the old name again.
        Set<TableId> needless = copiedOver.stream()
                .filter(generation ->
                        generation.naming().equals(generation.table().first()))
                .map(Progress::table)
                .collect(Collectors.toSet());
        if (!needless.isEmpty()) {
            // The tombstones in a shared table must still stop late rows.
            store.discard(
                    needless.stream().filter(id -> id.target().ownsTable()).collect(Collectors.toSet()));
            recorder.condense(needless);
            cache.remove(needless);
        }
        List<Tombstone> settled = cache.all().stream()
                .map(progress -> Tombstone.settled(progress.table(), settledOf(progress)))
                .toList();
        return () -> {
            recorder.condense(Set.of());
            Set<String> tables = store.sweep();
            store.settle(
                    settled.stream().filter(one -> tables.contains(one.table())).toList());
        };
    }

    /** The watermark of an abandoned generation may never move again, so all of its changes count as settled. */
    private Sequence settledOf(Progress generation) {
        return generation.target().ownsTable() && cache.historyOf(generation).isAbandoned(generation)
                ? generation.created().endOfEpoch()
                : generation.watermark().settled();
    }

    private void createIfAbsent(TableId id, List<Batch> batches, Collection<Progress> round) throws StoreException {
        if (catalog.exists(advance(id, batches)) || existsUnderANewerName(id, batches)) {
            return;
        }
        Progress generation = advance(id, batches);
        long lost = cache.get(id).newestNumber();
        boolean needsCopy = lost > 0 && cache.isFed(generation);
        // The request names the last batch that was applied, so a table that cannot be created is copied only once.
        if (needsCopy) {
            repairs.request(generation, lost, "its Hive table was missing");
        }
        names.forget(id);
        catalog.create(
                generation,
                MergePlan.definitionsOf(batches),
                cache.historyOf(generation),
                predecessorsOf(generation, round));
        if (needsCopy && generation.hasGap()) {
            repairs.request(
                    generation, generation.newestMissing(), "batches were lost while its Hive table could not be made");
        }
    }

    /** Another writer records a new name before it renames the table, so the ledger knows where to look. */
    private boolean existsUnderANewerName(TableId generation, List<Batch> batches) throws StoreException {
        if (cache.get(generation).newestNumber() == 0) {
            return false;
        }
        cache.load();
        return catalog.exists(advance(generation, batches));
    }

    /** Takes the round's progress too, since a predecessor may have got the name in this very round. */
    private List<Progress> predecessorsOf(Progress generation, Collection<Progress> round) {
        NameHistory history = cache.historyOf(generation);
        for (Progress other : round) {
            if (other.table().source().equals(history.source())
                    && other.naming().route().equals(history.route())) {
                history = history.with(other);
            }
        }
        return Lists.reverse(history.generations().stream()
                .takeWhile(other -> !other.table().equals(generation.table()))
                .toList());
    }

    private void convertIfWanted(Progress generation) throws StoreException {
        Zones zones = context.zones();
        TableId id = generation.table();
        if (!zones.converts()
                || locate(id)
                        .flatMap(Location::zone)
                        .filter(zones::disagreesWith)
                        .isEmpty()) {
            return;
        }
        if (!id.target().ownsTable()) {
            shared.convert(id.target(), zones.wanted());
        } else if (!converting.contains(id)) {
            repairs.request(generation, RepairRequests.ANEW, SharedTables.OTHER_ZONE);
            converting.add(id);
        }
    }

    private Progress advance(TableId generation, List<Batch> batches) {
        Progress progress = cache.get(generation);
        for (Batch batch : batches) {
            progress = progress.with(batch);
        }
        return progress;
    }
}
