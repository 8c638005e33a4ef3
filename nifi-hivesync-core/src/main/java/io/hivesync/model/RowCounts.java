package io.hivesync.model;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Counts of rows, by the kind of change that wrote them.
 *
 * @param repaired rows that were read again by key, whether they were then written or removed
 * @param rescued not rows but values: the dates and times among them that Hive cannot hold
 */
public record RowCounts(long inserted, long updated, long deleted, long copied, long repaired, long rescued) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0, 0);

    public enum Kind {
        INSERTED("rows"),
        UPDATED("rows"),
        DELETED("rows"),
        COPIED("rows"),
        REPAIRED("rows"),
        RESCUED("values");

        private final String unit;
        private final String participle = name().toLowerCase(Locale.ROOT);

        Kind(String unit) {
            this.unit = unit;
        }

        /** Returns a label such as rows.inserted. */
        public String label(char separator) {
            return unit + separator + participle;
        }

        private static Kind of(Change change) {
            // A row that is read again takes a copy's sequence, as an update or a delete.
            if (change.sequence().belongsToCopy()) {
                return change.operation() == Operation.INSERT ? COPIED : REPAIRED;
            }
            return switch (change.operation()) {
                case INSERT -> INSERTED;
                case UPDATE -> UPDATED;
                case DELETE -> DELETED;
            };
        }
    }

    public static RowCounts of(TableDefinition definition, List<Change> changes) {
        if (changes.isEmpty()) {
            return NONE;
        }
        int[] times = placesOfTimes(definition);
        Map<Kind, Count> counts = new EnumMap<>(Kind.class);
        for (Change change : changes) {
            LogEntry entry = change.entry();
            if (entry == null || !entry.kind().clears()) {
                counts.computeIfAbsent(Kind.of(change), any -> new Count()).value++;
            }
            if (change.operation() != Operation.DELETE) {
                for (int place : times) {
                    if (change.row().get(place) instanceof String time && !HiveTimes.fits(time)) {
                        counts.computeIfAbsent(Kind.RESCUED, any -> new Count()).value++;
                    }
                }
            }
        }
        return of(kind -> counts.getOrDefault(kind, new Count()).value);
    }

    private static final class Count {
        private long value;
    }

    public static RowCounts of(ToLongFunction<Kind> count) {
        return new RowCounts(
                count.applyAsLong(Kind.INSERTED),
                count.applyAsLong(Kind.UPDATED),
                count.applyAsLong(Kind.DELETED),
                count.applyAsLong(Kind.COPIED),
                count.applyAsLong(Kind.REPAIRED),
                count.applyAsLong(Kind.RESCUED));
    }

    private static int[] placesOfTimes(TableDefinition definition) {
        List<Column> columns = definition.columns();
        return IntStream.range(0, columns.size())
                .filter(place -> switch (columns.get(place).type()) {
                    case DATE, DATETIME, TIMESTAMP -> true;
                    default -> false;
                })
                .toArray();
    }

    public long count(Kind kind) {
        return switch (kind) {
            case INSERTED -> inserted;
            case UPDATED -> updated;
            case DELETED -> deleted;
            case COPIED -> copied;
            case REPAIRED -> repaired;
            case RESCUED -> rescued;
        };
    }

    public RowCounts plus(RowCounts other) {
        return other.equals(NONE) ? this : of(kind -> count(kind) + other.count(kind));
    }

    /** Returns the greater of each pair of counts. */
    public RowCounts max(RowCounts other) {
        return equals(other) ? this : of(kind -> Math.max(count(kind), other.count(kind)));
    }
}
