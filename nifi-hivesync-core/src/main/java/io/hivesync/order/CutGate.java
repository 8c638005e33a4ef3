package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivesync.model.Batch;
import io.hivesync.model.Cut;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sink's side of the cuts: lets each table's batches through up to its newest cut, and holds those beyond. For a table that keeps its past, each batch is a cut. */
final class CutGate {
    private final HeldBatches held;
    private final ProgressCache cache;
    private final RoundContext context;
    private final Consumer<Progress> unrecorded;

    /** @param unrecorded takes the progress that must be recorded before the batches are acknowledged */
    CutGate(HeldBatches held, ProgressCache cache, RoundContext context, Consumer<Progress> unrecorded) {
        this.held = held;
        this.cache = cache;
        this.context = context;
        this.unrecorded = unrecorded;
    }

    /** Takes the batches that have just arrived, which may be none for a table. It leaves out the tables that have nothing due. */
    Map<TableId, DueBatches> pass(Map<TableId, List<Batch>> arrived) throws StoreException {
        IdentityHashMap<Batch, HeldBatches.Entry> entries = new IdentityHashMap<>();
        ListMultimap<TableId, Batch> headers = ArrayListMultimap.create();
        for (HeldBatches.Entry entry : listReachable(arrived)) {
            entries.put(entry.header(), entry);
            headers.put(entry.header().table(), entry.header());
        }

        Map<TableId, List<Batch>> due = new LinkedHashMap<>();
        List<Batch> early = new ArrayList<>();
        arrived.forEach((table, own) -> {
            Progress applied = cache.after(
                    table, own.stream().filter(batch -> !batch.waitsItsTurn()).toList());
            long watermark = applied.watermark().number();
            // A repeat has no rows to write, but the round that it repeats may have left a rename undone.
            Map<Boolean, List<Batch>> free = own.stream()
                    .collect(Collectors.partitioningBy(batch -> !batch.waitsItsTurn()
                            || batch.coverage().number()
                                    <= cache.get(table).watermark().number()));
            List<Batch> waiting = requireNonNull(free.get(false));
            List<Batch> path = DueBatches.upToCut(watermark, concat(waiting, headers.get(table)));
            long reached = path.isEmpty()
                    ? watermark
                    : path.get(path.size() - 1).coverage().number();
            waiting.stream()
                    .filter(batch -> batch.coverage().number() > reached)
                    .forEach(early::add);
            due.put(table, concat(requireNonNull(free.get(true)), path));
        });
        due.values().removeIf(List::isEmpty);
        hold(early);
        return withChanges(due, entries);
    }

    private static List<Batch> concat(List<Batch> first, List<Batch> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    // The ledger tells where a listing could lead to a cut, so neither the usual round nor a lasting gap costs one.
    private List<HeldBatches.Entry> listReachable(Map<TableId, List<Batch>> arrived) throws StoreException {
        Map<TableId, Long> after = new HashMap<>();
        arrived.forEach((table, own) -> {
            Progress known = cache.get(table);
            if (known.received() != null
                    && cache.after(table, own).withHeld().watermark().number()
                            > known.watermark().number()) {
                after.put(table, known.watermark().number());
            }
        });
        return after.isEmpty() ? List.of() : held.list(after);
    }

    void hold(List<Batch> batches) throws StoreException {
        List<Batch> early = batches.stream()
                .filter(batch -> !cache.get(batch.table()).holds(batch))
                .toList();
        if (!early.isEmpty()) {
            held.add(early);
            Map<TableId, Progress> holding = new HashMap<>();
            for (Batch batch : early) {
                holding.put(
                        batch.table(),
                        holding.getOrDefault(batch.table(), cache.get(batch.table()))
                                .holding(batch));
            }
            holding.values().forEach(unrecorded);
        }
    }

    /** Reads the held batches of as many tables as fit into one piece. The others are read during their commits. */
    private Map<TableId, DueBatches> withChanges(
            Map<TableId, List<Batch>> due, IdentityHashMap<Batch, HeldBatches.Entry> entries) throws StoreException {
        Map<TableId, DueBatches> result = new LinkedHashMap<>();
        List<HeldBatches.Entry> few = new ArrayList<>();
        long room = context.pieceBytes();
        for (Map.Entry<TableId, List<Batch>> table : due.entrySet()) {
            List<HeldBatches.Entry> unread = table.getValue().stream()
                    .filter(batch -> !context.stragglers().isWritten(batch))
                    .flatMap(batch -> Stream.ofNullable(entries.get(batch)))
                    .filter(entry -> entry.heapBytes() > 0)
                    .toList();
            long bytes = unread.stream().mapToLong(HeldBatches.Entry::heapBytes).sum();
            boolean fits = bytes <= room;
            if (fits) {
                room -= bytes;
                few.addAll(unread);
            }
            result.put(
                    table.getKey(),
                    new DueBatches(new ArrayList<>(table.getValue()), fits ? List.of() : piecesOf(unread), List.of()));
        }
        if (!few.isEmpty()) {
            IdentityHashMap<Batch, Batch> read = new IdentityHashMap<>();
            Streams.forEachPair(
                    few.stream(), held.read(few).stream(), (entry, batch) -> read.put(entry.header(), batch));
            result.values().forEach(table -> table.batches().replaceAll(batch -> read.getOrDefault(batch, batch)));
        }
        return result;
    }

    private List<List<HeldBatches.Entry>> piecesOf(List<HeldBatches.Entry> entries) {
        List<List<HeldBatches.Entry>> pieces = new ArrayList<>();
        long room = 0;
        for (HeldBatches.Entry entry : entries) {
            if (entry.heapBytes() > room) {
                pieces.add(new ArrayList<>());
                room = context.pieceBytes();
            }
            pieces.get(pieces.size() - 1).add(entry);
            room -= entry.heapBytes();
        }
        return pieces;
    }

    /** Returns the plan of a table's due batches, but for those that a slow step of an earlier round has written. */
    MergePlan planOf(TableId table, DueBatches due) {
        Progress before = cache.get(table);
        List<Batch> batches = new ArrayList<>(context.stragglers().remaining(due.batches()));
        if (!due.derived().isEmpty()) {
            Batch newest = Collections.max(
                    batches, Comparator.comparingLong(batch -> batch.coverage().number()));
            TableDefinition shape = requireNonNull(Iterables.getLast(MergePlan.definitionsOf(batches)));
            batches.add(new Batch(table, newest.naming(), shape, newest.coverage(), due.derived()));
        }
        MergePlan rows = MergePlan.of(before, batches);
        List<MergePlan.Piece> pieces =
                Lists.transform(due.pieces(), piece -> () -> MergePlan.of(before, held.read(piece)));
        Optional<Cut> cut = due.cutAfter(before.watermark().number());
        Progress after = cache.after(table, due.batches());
        long firstTime = due.batches().stream()
                .filter(batch -> batch.cut() != null
                        && !batch.cut().open()
                        && batch.coverage().number() > before.watermark().number())
                .mapToLong(batch -> batch.coverage().sourceTime())
                .min()
                .orElse(after.watermark().sourceTime());
        MergePlan plan =
                rows.upTo(cut.orElse(null), pieces).reaching(new MergePlan.Reach(firstTime, after.watermark()));
        Sequence floor = after.watermark().floor();
        return cut.isPresent() && after.needsPurge() && !floor.belongsToCopy() ? plan.after(floor) : plan;
    }
}
