package io.hivesync.verify;

import io.hivesync.store.Buckets;
import io.hivesync.store.RowScope;
import io.hivesync.store.RowScope.Bound;
import io.hivesync.store.RowScope.Comparison;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Cuts a table into slices that fit the budget. They are ranges of the key's first column if that is an integer. Otherwise the whole table is one. */
final class Slicer {
    private static final long MOST_ROWS = 1_000_000;

    /**
     * Rows to compare at once.
     *
     * @param next where the next slice begins; null after the last
     */
    record Slice(RowScope scope, Buckets buckets, @Nullable BigInteger next) {}

    private final OptionalInt ranged;
    private final SourceRows source;

    Slicer(VerifiedTable table, SourceRows source) {
        this.ranged = table.rangeColumn();
        this.source = source;
    }

    /**
     * Returns the slice that begins here, or empty if it must wait for the next run. The first slice has no lower bound and the last has no
     * upper one, so that they include rows which only Hive has.
     */
    Optional<Slice> next(@Nullable BigInteger from, RowBudget budget) throws SQLException, CannotCompare {
        if (budget.left() == 0) {
            return Optional.empty();
        }
        if (ranged.isEmpty()) {
            return whole(RowScope.ALL, null, source.estimatedRows(), budget);
        }
        int place = ranged.getAsInt();
        RowScope rest = from == null ? RowScope.ALL : RowScope.ALL.and(new Bound(place, Comparison.AT_LEAST, from));
        long most = Math.min(MOST_ROWS, budget.left());
        BigInteger lowest = source.keyAt(place, rest, 0).orElse(BigInteger.ZERO);
        BigInteger end = source.keyAt(place, rest, most).orElse(null);
        if (end != null && end.equals(lowest)) {
            // More rows than fit a slice share one value, so they are divided by hash.
            BigInteger after = end.add(BigInteger.ONE);
            return whole(rest.and(new Bound(place, Comparison.AT_MOST, end)), after, 0, budget);
        }
        long rows = end == null ? source.count(rest, most) : most;
        BigInteger span = (end == null ? source.highest(place).orElse(lowest) : end).subtract(lowest);
        // A bucket is at least two wide, so that its number fits a long even for an unsigned BIGINT.
        BigInteger width = span.divide(BigInteger.valueOf(Buckets.countFor(rows)))
                .add(BigInteger.TWO)
                .min(BigInteger.valueOf(Long.MAX_VALUE));
        return Optional.of(new Slice(
                end == null ? rest : rest.and(new Bound(place, Comparison.BELOW, end)),
                new Buckets.ByRange(place, width),
                end));
    }

    private Optional<Slice> whole(RowScope scope, @Nullable BigInteger next, long estimate, RowBudget budget)
            throws SQLException, CannotCompare {
        // The estimate can be far off, so it spares the source the count only for a table that is clearly too large.
        long rows = estimate / 2 > budget.whole() ? estimate : source.count(scope, budget.left());
        if (rows <= budget.left()) {
            return Optional.of(new Slice(scope, new Buckets.ByHash(0, Buckets.countFor(rows)), next));
        }
        if (rows > budget.whole()) {
            throw new CannotCompare(
                    "It has more rows than Row Budget that no integer at the head of its key divides, so they must be compared in one run. Raise Row Budget.");
        }
        return Optional.empty();
    }
}
