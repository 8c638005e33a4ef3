package io.hivesync.verify;

import io.hivesync.store.Buckets;
import io.hivesync.store.RowScope;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Cuts a table into slices that fit the budget: ranges of an integer that leads its key, or else all of it. */
final class Slicer {
    private static final long MOST_ROWS = 1_000_000;

    /**
     * Rows to compare at once.
     *
     * @param next where the next slice begins; null after the last
     */
    record Slice(RowScope scope, Buckets buckets, @Nullable BigInteger next) {}

    private final OptionalInt ranged;
    private final SourceSide source;

    Slicer(Subject subject, SourceSide source) {
        this.ranged = subject.rangeColumn();
        this.source = source;
    }

    /** Empty where it must wait for the next run. The first and the last are open, to take in what only Hive has. */
    Optional<Slice> next(@Nullable BigInteger from, Budget budget) throws SQLException, Unchecked {
        if (budget.left() == 0) {
            return Optional.empty();
        }
        if (ranged.isEmpty()) {
            return whole(RowScope.ALL, null, source.estimatedRows(), budget);
        }
        int place = ranged.getAsInt();
        RowScope rest = from == null
                ? RowScope.ALL
                : RowScope.ALL.and(new RowScope.Bound(place, RowScope.Comparison.AT_LEAST, from));
        long most = Math.min(MOST_ROWS, budget.left());
        BigInteger lowest = source.keyAt(place, rest, 0).orElse(BigInteger.ZERO);
        BigInteger end = source.keyAt(place, rest, most).orElse(null);
        if (end != null && end.equals(lowest)) {
            BigInteger after = end.add(BigInteger.ONE);
            return whole(rest.and(new RowScope.Bound(place, RowScope.Comparison.AT_MOST, end)), after, 0, budget);
        }
        long rows = end == null ? source.count(rest, most) : most;
        BigInteger span = (end == null ? source.highest(place).orElse(lowest) : end).subtract(lowest);
        // At least two wide, so that each bucket's number fits a long.
        BigInteger width = span.divide(BigInteger.valueOf(Buckets.countFor(rows)))
                .add(BigInteger.TWO)
                .min(BigInteger.valueOf(Long.MAX_VALUE));
        return Optional.of(new Slice(
                end == null ? rest : rest.and(new RowScope.Bound(place, RowScope.Comparison.BELOW, end)),
                new Buckets.ByRange(place, width),
                end));
    }

    private Optional<Slice> whole(RowScope scope, @Nullable BigInteger next, long estimate, Budget budget)
            throws SQLException, Unchecked {
        // The estimate can be far off, and counting is work for the source too.
        long rows = estimate / 2 > budget.whole() ? estimate : source.count(scope, budget.left());
        if (rows <= budget.left()) {
            return Optional.of(new Slice(scope, new Buckets.ByHash(0, Buckets.countFor(rows)), next));
        }
        if (rows > budget.whole()) {
            throw new Unchecked(
                    "It has more rows than Row Budget that no integer at the head of its key divides, so they must be compared in one run. Raise Row Budget.");
        }
        return Optional.empty();
    }
}
