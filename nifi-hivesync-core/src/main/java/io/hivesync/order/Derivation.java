package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.Change;
import io.hivesync.model.Phase;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the rows that cascades have changed in one table's due batches, up to the newest cut for which that is possible. */
final class Derivation {
    // A held cascade is one attribute of its batch.
    private static final long MOST_CHARACTERS = 4 << 20;

    /**
     * What can be committed.
     *
     * @param from the watermark that it starts at
     * @param upTo the number of the last batch to commit
     * @param hopeless whether the batches after that need a new copy, so that waiting would not help
     */
    record Result(long from, long upTo, List<Change> changes, boolean hopeless) {}

    /** The cascades that one transaction passes on from one table. */
    private record Origin(@Nullable TableId above, long transaction) {
        Origin(Cascade cascade) {
            this(cascade.above(), cascade.transaction());
        }
    }

    private final MirrorStore store;
    private final ProgressCache cache;
    private final Progress before;
    private final DueBatches due;
    private final Predicate<Batch> isFresh;
    private final HeldCascades held;

    /** @param isFresh tells the batches whose rows are still to be written */
    Derivation(MirrorStore store, ProgressCache cache, Progress before, DueBatches due, Predicate<Batch> isFresh) {
        this.store = store;
        this.cache = cache;
        this.before = before;
        this.due = due;
        this.isFresh = isFresh;
        this.held = new HeldCascades(store.held());
    }

    /** Before it returns, the cascades that go on to other tables are held. */
    Result run() throws StoreException {
        long watermark = before.watermark().number();
        List<Cascade> awaited =
                cascadesOf(due.batches()).filter(this::isAwaited).toList();
        ListMultimap<Origin, Cascade> passed = Multimaps.index(
                awaited.isEmpty()
                        ? List.of()
                        : held.since(before.table(), Collections.min(Lists.transform(awaited, Cascade::transaction))),
                Origin::new);
        Predicate<Cascade> isMissing = cascade -> isAwaited(cascade) && !passed.containsKey(new Origin(cascade));
        long firstMissing = due.batches().stream()
                .filter(batch -> cascadesOf(List.of(batch)).anyMatch(isMissing))
                .mapToLong(batch -> batch.coverage().number())
                .min()
                .orElse(Long.MAX_VALUE);
        boolean hopeless = awaited.stream().filter(isMissing).anyMatch(this::willNeverCome);
        List<Long> cuts = isBeingOverwritten() ? List.of() : due.cutsBetween(watermark, firstMissing);
        // A backlog can change more rows than fit into memory, although each of its transactions does not.
        for (int count = cuts.size(); count > 0; count /= 2) {
            long cut = cuts.get(count - 1);
            Optional<List<Change>> changes = derive(due.upTo(cut), passed);
            if (changes.isPresent()) {
                return new Result(watermark, cut, changes.get(), hopeless);
            }
        }
        return new Result(watermark, watermark, List.of(), hopeless || !cuts.isEmpty());
    }

    private Stream<Cascade> cascadesOf(List<Batch> batches) {
        return batches.stream().filter(isFresh).flatMap(batch -> batch.cascades().stream());
    }

    // After a crash, capture sends transactions again that the table has already.
    private boolean isNew(Cascade cascade) {
        return cascade.transaction() > before.watermark().settled().transaction();
    }

    private boolean isAwaited(Cascade cascade) {
        return cascade.above() != null && isNew(cascade);
    }

    /** A TRUNCATE or a copy makes the earlier batches of the table above needless, and their cascades with them. */
    private boolean willNeverCome(Cascade cascade) {
        Progress above = cache.get(requireNonNull(cascade.above()));
        return above.watermark().floor().isAfter(cascade.before())
                || cache.historyOf(above).isAbandoned(above);
    }

    /** A later copy that has overtaken these batches has replaced some of the rows that their cascades found on the source. */
    private boolean isBeingOverwritten() {
        return cache.after(before.table(), due.batches()).ahead().stream()
                .anyMatch(run -> run.phase() == Phase.COPYING);
    }

    private Optional<List<Change>> derive(DueBatches some, ListMultimap<Origin, Cascade> passed) throws StoreException {
        Set<Cascade> cascades = new LinkedHashSet<>();
        Set<Origin> origins = new HashSet<>();
        cascadesOf(some.batches()).forEach(cascade -> {
            cascades.add(isNew(cascade) ? cascade : cascade.with(List.of()));
            if (isAwaited(cascade) && origins.add(new Origin(cascade))) {
                cascades.addAll(passed.get(new Origin(cascade)));
            }
        });
        List<TableDefinition> shapes = MergePlan.definitionsOf(some.batches());
        CascadeReplay replay = new CascadeReplay(shapes.get(shapes.size() - 1), List.copyOf(cascades));
        Sequence floor = cache.after(before.table(), some.batches()).watermark().floor();
        Predicate<MergePlan.Shaped> remains = row -> !floor.isAfter(row.change().sequence());
        CascadeReplay.Committed committed = search -> store.children(before.table(), shapes, search)
                .map(found -> found.stream().filter(remains).toList());
        CascadeReplay.Changes own = receiver -> {
            changesOf(some.batches()).filter(remains).forEach(receiver);
            for (List<HeldBatches.Entry> piece : some.pieces()) {
                changesOf(store.held().read(piece)).filter(remains).forEach(receiver);
            }
        };
        if (!replay.run(committed, own)) {
            return Optional.empty();
        }
        ListMultimap<TableId, Cascade> below = replay.passedOn();
        if (below.asMap().values().stream().anyMatch(Derivation::areTooLong)) {
            return Optional.empty();
        }
        held.add(below);
        return Optional.of(replay.changes());
    }

    private static boolean areTooLong(Collection<Cascade> cascades) {
        return cascades.stream()
                        .flatMap(cascade -> cascade.values().stream())
                        .mapToLong(Cascade.Value::characters)
                        .sum()
                > MOST_CHARACTERS;
    }

    // A change that is applied already may have been undone by one that is not among these.
    private Stream<MergePlan.Shaped> changesOf(List<Batch> batches) {
        return batches.stream()
                .filter(isFresh)
                .flatMap(batch -> batch.changes().stream()
                        .filter(change -> !before.hasSettled(change.sequence()))
                        .map(change -> new MergePlan.Shaped(
                                RowKey.ofKeyed(batch.definition(), change.row()), batch.definition(), change)));
    }
}
