package io.hivesync.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.hivesync.store.Buckets;
import io.hivesync.store.Checksum;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.RowScope;
import io.hivesync.store.StoreException;
import io.hivesync.util.AbandonableCalls;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Compares a slice by its checksums, and then the rows of the buckets that differ. */
final class SliceComparison {
    private static final long HEAP_PER_GROUP = 32 << 20;
    private static final long HEAP_PER_ROW = 400;
    private static final long HEAP_PER_VALUE = 130;
    private static final int MOST_BUCKETS_PER_GROUP = 2_000;
    private static final int DEEPEST_LEVEL = 2;

    /**
     * Buckets that differ, and whose rows are fetched together.
     *
     * @param cost how many rows the source must scan to find them, beyond those that it finds by an index
     */
    record BucketGroup(RowScope scope, long rows, long cost) {}

    /** How many rows the source has in a slice, and which of its buckets differ. */
    record Mismatches(long rows, List<BucketGroup> groups) {}

    /**
     * The result of comparing rows one by one.
     *
     * @param changing rows that were being written, and so cannot be judged
     * @param whole whether all the buckets that differ were read
     */
    record Verdict(List<Difference> differences, long changing, List<BucketGroup> read, boolean whole) {}

    private final CapturedSource capture;
    private final VerifiedTable table;
    private final SourceRows source;
    private final MirrorRows mirror;
    private final RowBudget budget;
    private final long rowsPerGroup;

    SliceComparison(
            CapturedSource capture, VerifiedTable table, SourceRows source, MirrorRows mirror, RowBudget budget) {
        this.capture = capture;
        this.table = table;
        this.source = source;
        this.mirror = mirror;
        this.budget = budget;
        this.rowsPerGroup = HEAP_PER_GROUP
                / (HEAP_PER_ROW + HEAP_PER_VALUE * table.definition().columns().size());
    }

    Mismatches byChecksums(Slicer.Slice slice)
            throws SQLException, StoreException, CannotCompare, InterruptedException {
        List<BucketGroup> groups = new ArrayList<>();
        long rows = divide(slice.scope(), slice.buckets(), 0, groups);
        budget.spend(rows);
        // The budget may not allow for all groups. Shuffling gives each its turn in some run.
        Collections.shuffle(groups);
        return new Mismatches(rows, groups);
    }

    /** Adds the buckets that differ to the groups, and returns the source's row count. A bucket too large to fetch is divided again. */
    private long divide(RowScope scope, Buckets buckets, int level, List<BucketGroup> groups)
            throws SQLException, StoreException, CannotCompare, InterruptedException {
        Future<Map<OptionalLong, Checksum>> asked = AbandonableCalls.start(() -> mirror.checksums(scope, buckets));
        Map<Long, Checksum> onSource = source.checksums(scope, buckets);
        Map<OptionalLong, Checksum> inMirror = answerOf(asked);
        long rows = onSource.values().stream().mapToLong(Checksum::rows).sum();
        Set<Long> numbers = new TreeSet<>(onSource.keySet());
        inMirror.forEach((number, checksum) -> number.ifPresentOrElse(
                numbers::add,
                () -> groups.add(new BucketGroup(scope.and(new RowScope.InNoBucket(buckets)), checksum.rows(), 0))));
        // The source finds a range by its index, and a hash only by reading all the rows again.
        long cost = buckets instanceof Buckets.ByHash ? rows : 0;
        List<Long> group = new ArrayList<>();
        long grouped = 0;
        for (long number : numbers) {
            Checksum expected = onSource.getOrDefault(number, Checksum.EMPTY);
            Checksum found = inMirror.getOrDefault(OptionalLong.of(number), Checksum.EMPTY);
            long size = expected.equals(found) ? 0 : Math.max(expected.rows(), found.rows());
            if (size > rowsPerGroup && level < DEEPEST_LEVEL) {
                Buckets finer = new Buckets.ByHash(level + 1, Buckets.countFor(size));
                divide(within(scope, buckets, List.of(number)), finer, level + 1, groups);
            } else if (size > 0) {
                if (!group.isEmpty() && (grouped + size > rowsPerGroup || group.size() == MOST_BUCKETS_PER_GROUP)) {
                    groups.add(new BucketGroup(within(scope, buckets, group), grouped, cost));
                    group.clear();
                    grouped = 0;
                }
                group.add(number);
                grouped += size;
            }
        }
        if (!group.isEmpty()) {
            groups.add(new BucketGroup(within(scope, buckets, group), grouped, cost));
        }
        return rows;
    }

    private static RowScope within(RowScope scope, Buckets buckets, List<Long> numbers) {
        return scope.and(new RowScope.InBuckets(buckets, List.copyOf(numbers)));
    }

    private static <T> T answerOf(Future<T> asked) throws StoreException, InterruptedException {
        try {
            return asked.get();
        } catch (ExecutionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), StoreException.class);
            throw new IllegalStateException(e.getCause());
        }
    }

    /** Compares the rows of as many groups as the budget allows. The first is free, so that a table which just fits can be judged too. */
    Verdict byRows(List<BucketGroup> groups) throws SQLException, StoreException, CannotCompare, InterruptedException {
        int affordable = Math.min(1, groups.size());
        while (affordable < groups.size() && groups.get(affordable).cost() <= budget.left()) {
            budget.spend(groups.get(affordable++).cost());
        }
        return read(groups, affordable);
    }

    /** Compares the same rows after a repair, at no cost to the budget. */
    Verdict again(List<BucketGroup> groups) throws SQLException, StoreException, CannotCompare, InterruptedException {
        return read(groups, groups.size());
    }

    // Hive has every change from before SentRows began, and SentRows sees every change from then until after the reads.
    // So a row that capture has not sent must be the same on both sides.
    private Verdict read(List<BucketGroup> groups, int most)
            throws SQLException, StoreException, CannotCompare, InterruptedException {
        if (groups.isEmpty()) {
            return new Verdict(List.of(), 0, groups, true);
        }
        capture.awaitRead(table.name());
        try (SentRows sent = new SentRows(capture.link(), table, mirror.zone())) {
            RowDiff diff = new RowDiff();
            int read = readInto(diff, groups.subList(0, most));
            List<Difference> all = diff.differences(table.definition());
            List<Difference> certain =
                    all.stream().filter(row -> !sent.contains(row.identity())).toList();
            // A row that a cascade has changed in between is the same on both sides by now.
            if (!certain.isEmpty() && sent.sawCascade()) {
                RowDiff later = new RowDiff();
                readInto(later, groups.subList(0, read));
                Set<Difference> still = new HashSet<>(later.differences(table.definition()));
                certain = certain.stream()
                        .filter(row -> still.contains(row) && !sent.contains(row.identity()))
                        .toList();
            }
            return new Verdict(certain, all.size() - certain.size(), groups.subList(0, read), read == groups.size());
        }
    }

    /** Returns how many of the groups it has read. It stops once the differences fill their share of the heap. */
    private int readInto(RowDiff diff, List<BucketGroup> groups)
            throws SQLException, StoreException, CannotCompare, InterruptedException {
        capture.awaitApplied(table);
        int read = 0;
        for (; read < groups.size() && diff.size() <= rowsPerGroup; read++) {
            source.read(groups.get(read).scope(), diff);
            mirror.read(groups.get(read).scope()).forEach(diff::inMirror);
        }
        mirror.requireUnchanged();
        capture.awaitRead(table.name());
        capture.requireOnlyRowChanges(table);
        return read;
    }
}
