package io.hivesync.order;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Coverage;
import io.hivesync.model.Cut;
import io.hivesync.model.Part;
import io.hivesync.store.HeldBatches;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The batches of one table that are committed now.
 *
 * @param batches all of them. Those that are in the pieces have no changes here.
 * @param pieces the held batches that are read only during the commit, a list at a time
 * @param derived what the batches' cascades have done, in the newest shape
 */
record DueBatches(List<Batch> batches, List<List<HeldBatches.Entry>> pieces, List<Change> derived) {
    DueBatches with(List<Change> changes) {
        return new DueBatches(batches, pieces, changes);
    }

    /** Leaves out the batches beyond an earlier cut. Those without a cut never wait. */
    DueBatches upTo(long number) {
        Predicate<Batch> stays =
                batch -> batch.cut() == null || batch.coverage().number() <= number;
        return new DueBatches(
                batches.stream().filter(stays).toList(),
                pieces.stream()
                        .map(piece -> piece.stream()
                                .filter(entry -> stays.test(entry.header()))
                                .toList())
                        .filter(piece -> !piece.isEmpty())
                        .toList(),
                derived);
    }

    /** Returns the numbers of the cuts between these two, in their order. */
    List<Long> cutsBetween(long after, long before) {
        return batches.stream()
                .filter(batch -> batch.cut() != null && !batch.cut().open())
                .map(batch -> batch.coverage().number())
                .filter(number -> after < number && number < before)
                .distinct()
                .sorted()
                .toList();
    }

    /** Returns the cut that the new batches end at. It is empty if any of them has none, as those of a copy. */
    Optional<Cut> cutAfter(long watermark) {
        List<Batch> fresh = batches.stream()
                .filter(batch -> batch.coverage().number() > watermark)
                .toList();
        return fresh.stream().anyMatch(batch -> batch.cut() == null)
                ? Optional.empty()
                : fresh.stream()
                        .max(Comparator.comparingLong(batch -> batch.coverage().number()))
                        .map(Batch::cut);
    }

    /**
     * Returns the batches that lead from the watermark to the newest cut that can be reached, or none. It follows their links,
     * and so leaves out those that a crash of capture has left over, which may hold half a transaction.
     *
     * @param candidates of equal ones, it takes the first
     */
    static List<Batch> upToCut(long watermark, List<Batch> candidates) {
        SortedMap<Long, Map<@Nullable Part, Batch>> byNumber = new TreeMap<>();
        for (Batch batch : candidates) {
            if (batch.coverage().number() > watermark) {
                byNumber.computeIfAbsent(batch.coverage().number(), any -> new LinkedHashMap<>())
                        .putIfAbsent(batch.part(), batch);
            }
        }
        Map<Long, List<Batch>> reachable = new HashMap<>();
        long newestCut = watermark;
        for (Map<@Nullable Part, Batch> parts : byNumber.values()) {
            Batch any = parts.values().iterator().next();
            Coverage link = any.coverage();
            if (Part.areWhole(parts.keySet())
                    && (link.previous() <= watermark || reachable.containsKey(link.previous()))) {
                Batch unsplit = parts.get(null);
                reachable.put(link.number(), unsplit == null ? List.copyOf(parts.values()) : List.of(unsplit));
                Cut cut = any.cut();
                newestCut = cut != null && cut.open() ? newestCut : link.number();
            }
        }
        List<Batch> path = new ArrayList<>();
        for (List<Batch> step = reachable.get(newestCut);
                step != null;
                step = reachable.get(step.get(0).coverage().previous())) {
            path.addAll(step);
        }
        Batch first = Iterables.getLast(path, null);
        if (first != null
                && first.table().target().keepsPast()
                && first.coverage().previous() == 0) {
            // Capture has given up a lost batch. Those that were held behind it are still part of the table's past.
            Lists.reverse(List.copyOf(
                            byNumber.headMap(first.coverage().number()).values()))
                    .forEach(parts -> path.addAll(parts.values()));
        }
        return Lists.reverse(path);
    }
}
