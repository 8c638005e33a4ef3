package io.hivesync.hive.acid;

import java.util.function.Predicate;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value of a column in some rows, in the forms that {@link KeySearch} takes. */
public record ColumnRange(Object least, Object greatest, boolean hasNull) {
    // Before ORC 1.5.6, the statistics of shorter decimals could be wrong.
    private static final int SHORT_DECIMAL = 18;

    /** Returns null if the statistics give no range that can be trusted. */
    static @Nullable ColumnRange of(TypeDescription type, ColumnStatistics statistics) {
        if (statistics.getNumberOfValues() == 0) {
            return null;
        }
        if (statistics instanceof IntegerColumnStatistics numbers) {
            return new ColumnRange(numbers.getMinimum(), numbers.getMaximum(), statistics.hasNull());
        }
        if (statistics instanceof StringColumnStatistics texts
                && texts.getLowerBound() != null
                && texts.getUpperBound() != null) {
            return new ColumnRange(
                    KeySearch.text(texts.getLowerBound()), KeySearch.text(texts.getUpperBound()), statistics.hasNull());
        }
        if (statistics instanceof DecimalColumnStatistics decimals
                && type.getPrecision() > SHORT_DECIMAL
                && decimals.getMinimum() != null
                && decimals.getMaximum() != null) {
            return new ColumnRange(decimals.getMinimum(), decimals.getMaximum(), statistics.hasNull());
        }
        return null;
    }

    /** Whether rows with this range, which may be unknown, can hold a value that passes a test for outliers. */
    static boolean mayHave(@Nullable ColumnRange range, Predicate<@Nullable Object> outlier) {
        return range == null || range.hasNull || outlier.test(range.least) || outlier.test(range.greatest);
    }

    @SuppressWarnings("unchecked")
    static int compare(Object one, Object other) {
        return ((Comparable<Object>) one).compareTo(other);
    }
}
