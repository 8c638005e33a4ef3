package io.hivesync.verify;

import io.hivesync.store.Buckets;
import io.hivesync.store.Checksum;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.RowScope;
import io.hivesync.store.StoreException;
import io.hivesync.util.Daemons;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;

/** Compares a slice by its checksums, and then the rows of the buckets that differ. */
final class Comparison {
    private static final long HEAP_PER_PACK = 32 << 20;
    private static final long HEAP_PER_ROW = 400;
    private static final long HEAP_PER_VALUE = 130;
    private static final int MOST_BUCKETS_PER_PACK = 2_000;
    private static final int DEEPEST_LEVEL = 2;

    /** Buckets whose rows are fetched together, and how many rows the source reads for that. */
    record Pack(RowScope scope, long rows, long cost) {}

    /** The source's rows in a slice, and the buckets that differ. */
    record Suspects(long rows, List<Pack> packs) {}

    /**
     * What the rows have shown.
     *
     * @param changing rows that were being written, and so cannot be judged
     * @param whole whether all the buckets that differ were read
     */
    record Verdict(List<Difference> differences, long changing, List<Pack> read, boolean whole) {}

    private final Feed feed;

    private final Subject subject;
    private final SourceSide source;
    private final MirrorRows mirror;
    private final Budget budget;
    private final long rowsPerPack;

    Comparison(Feed feed, Subject subject, SourceSide source, MirrorRows mirror, Budget budget) {
        this.feed = feed;

        this.subject = subject;
        this.source = source;
        this.mirror = mirror;
        this.budget = budget;
        this.rowsPerPack = HEAP_PER_PACK
                / (HEAP_PER_ROW
                        + HEAP_PER_VALUE * subject.definition().columns().size());
    }

    Suspects byChecksums(Slicer.Slice slice) throws SQLException, StoreException, InterruptedException {
        List<Pack> packs = new ArrayList<>();
        long rows = divide(slice.scope(), slice.buckets(), 0, packs);
        budget.spend(rows);
        // Where not all can be read, each has its chance in some run.
        Collections.shuffle(packs);
        return new Suspects(rows, packs);
    }

    private long divide(RowScope scope, Buckets buckets, int level, List<Pack> packs)
            throws SQLException, StoreException, InterruptedException {
        FutureTask<Map<OptionalLong, Checksum>> asked = new FutureTask<>(() -> mirror.checksums(scope, buckets));
        Daemons.start("checksum", asked);
        Map<Long, Checksum> theirs = source.checksums(scope, buckets);
        Map<OptionalLong, Checksum> ours = answerOf(asked);
        long rows = theirs.values().stream().mapToLong(Checksum::rows).sum();
        Set<Long> numbers = new TreeSet<>(theirs.keySet());
        ours.forEach((number, checksum) -> number.ifPresentOrElse(
                numbers::add,
                () -> packs.add(new Pack(scope.and(new RowScope.InNoBucket(buckets)), checksum.rows(), 0))));
        // The source finds a range by its index, and a hash only by reading all the rows again.
        long cost = buckets instanceof Buckets.ByHash ? rows : 0;
        List<Long> pack = new ArrayList<>();
        long packed = 0;
        for (long number : numbers) {
            Checksum left = theirs.getOrDefault(number, Checksum.EMPTY);
            Checksum right = ours.getOrDefault(OptionalLong.of(number), Checksum.EMPTY);
            long size = left.equals(right) ? 0 : Math.max(left.rows(), right.rows());
            if (size > rowsPerPack && level < DEEPEST_LEVEL) {
                divide(
                        scope.and(new RowScope.InBuckets(buckets, List.of(number))),
                        new Buckets.ByHash(level + 1, Buckets.countFor(size)),
                        level + 1,
                        packs);
            } else if (size > 0) {
                if (!pack.isEmpty() && (packed + size > rowsPerPack || pack.size() == MOST_BUCKETS_PER_PACK)) {
                    packs.add(new Pack(scope.and(new RowScope.InBuckets(buckets, List.copyOf(pack))), packed, cost));
                    pack.clear();
                    packed = 0;
                }
                pack.add(number);
                packed += size;
            }
        }
        if (!pack.isEmpty()) {
            packs.add(new Pack(scope.and(new RowScope.InBuckets(buckets, List.copyOf(pack))), packed, cost));
        }
        return rows;
    }

    private static <T> T answerOf(Future<T> asked) throws StoreException, InterruptedException {
        try {
            return asked.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof StoreException fault) {
                throw fault;
            }
            throw new IllegalStateException(e.getCause());
        }
    }

    /** The first pack is free, so that a table which just fits the budget can be judged too. */
    Verdict byRows(List<Pack> packs) throws SQLException, StoreException, Unchecked, InterruptedException {
        int affordable = Math.min(1, packs.size());
        while (affordable < packs.size() && packs.get(affordable).cost() <= budget.left()) {
            budget.spend(packs.get(affordable++).cost());
        }
        return read(packs, affordable);
    }

    /** After a repair. */
    Verdict again(List<Pack> packs) throws SQLException, StoreException, Unchecked, InterruptedException {
        return read(packs, packs.size());
    }

    // Hive has all changes from before the witness came, and the witness sees all from then until after the reads. So a
    // row that it has not seen must be the same on both sides.
    private Verdict read(List<Pack> packs, int most)
            throws SQLException, StoreException, Unchecked, InterruptedException {
        if (packs.isEmpty()) {
            return new Verdict(List.of(), 0, packs, true);
        }
        feed.awaitRead(subject.name());
        try (Witness witness = new Witness(feed.link(), subject, mirror.zone())) {
            feed.awaitApplied(subject);
            Tally tally = new Tally();
            int read = 0;
            for (; read < most && tally.size() <= rowsPerPack; read++) {
                source.tally(packs.get(read).scope(), tally);
                mirror.read(packs.get(read).scope()).forEach(tally::inMirror);
            }
            mirror.requireUnchanged();
            feed.awaitRead(subject.name());
            feed.requireStill(subject);
            Map<Boolean, List<Difference>> bySeen = tally.differences(subject.definition()).stream()
                    .collect(Collectors.partitioningBy(difference -> witness.saw(difference.identity())));
            return new Verdict(
                    bySeen.getOrDefault(false, List.of()),
                    bySeen.getOrDefault(true, List.of()).size(),
                    packs.subList(0, read),
                    read == packs.size());
        }
    }
}
