package io.hivesync.leftover;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.hivesync.columns.KeptColumns;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import io.hivesync.model.Sequence;
import io.hivesync.model.rules.MaskKey;
import io.hivesync.model.rules.NewMask;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts new masks on the rows of one source table that are older than they are. Each such row gets a later {@code _hs_life} along with
 * its masks, so that none is masked twice.
 */
public record PastMasks(List<Place> places) {
    public static final String OLD = Names.OWN_PREFIX + "old";
    public static final List<String> KEYS = List.of(Names.KEY, Names.OWN_PREFIX + "old_key");

    /** Finds a Mask Key by its fingerprint. */
    public interface Keys {
        Optional<MaskKey> find(String fingerprint);
    }

    /** A stored row, by the names of its table's columns. A column that the table lacks is NULL. */
    public interface Cells {
        @Nullable
        String get(String column);

        void set(String column, @Nullable String text);
    }

    /**
     * Where a table has one masked column's values.
     *
     * @param since rows whose {@code _hs_life} is below this lack the mask
     * @param texts the columns that hold them as text. The first takes those of the others, if the source still sends the column.
     * @param others the columns that hold them in another type, and so cannot hold a mask
     * @param inOld the source's names, which a log's old values have. It is empty for any other table.
     */
    public record Place(NewMask mask, Sequence since, List<String> texts, List<String> others, Set<String> inOld) {
        /** Sorts a table's columns into those that can hold a mask and the others. */
        public static <T> Place among(
                Stream<T> columns,
                Function<T, String> nameOf,
                Predicate<T> isText,
                NewMask mask,
                Sequence since,
                Set<String> inOld) {
            Map<Boolean, List<String>> names = columns.distinct()
                    .collect(Collectors.partitioningBy(isText, Collectors.mapping(nameOf, Collectors.toList())));
            return new Place(
                    mask,
                    since,
                    Objects.requireNonNull(names.get(true)),
                    Objects.requireNonNull(names.get(false)),
                    inOld);
        }
    }

    /** Returns the text below which a row's {@code _hs_life} must be for it to lack a mask. */
    public String since() {
        return places.stream()
                .map(Place::since)
                .reduce(Sequence.NONE, Sequence::max)
                .toString();
    }

    /** Returns the columns that it reads and writes. */
    public Stream<String> columns() {
        return places.stream()
                .flatMap(place -> Streams.concat(
                        Stream.of(KeptColumns.LIFE),
                        place.texts().stream(),
                        place.others().stream(),
                        place.inOld().isEmpty() ? Stream.empty() : Stream.of(OLD),
                        hidesKeys(place) ? KEYS.stream() : Stream.empty()))
                .distinct();
    }

    // Only a log has no further use for the identities of such rows.
    private static boolean hidesKeys(Place place) {
        return place.mask().inKey() && !place.inOld().isEmpty();
    }

    public boolean hasKeys(Keys keys) {
        return places.stream()
                .map(place -> place.mask().maskKey())
                .allMatch(print -> print.isEmpty() || keys.find(print).isPresent());
    }

    /** Returns the function that masks a row, which needs all the keys. */
    public Consumer<Cells> with(Keys keys) {
        Map<Place, MaskKey> found = Maps.toMap(
                places,
                place -> place.mask().maskKey().isEmpty()
                        ? MaskKey.NONE
                        : keys.find(place.mask().maskKey()).orElseThrow());
        String since = since();
        return row -> {
            String life = Objects.toString(row.get(KeptColumns.LIFE), since);
            found.forEach((place, key) -> {
                if (life.compareTo(place.since().toString()) < 0) {
                    mask(row, place, text -> place.mask().apply(text, key));
                }
            });
            row.set(KeptColumns.LIFE, Comparators.max(life, since));
        };
    }

    private static void mask(Cells row, Place place, UnaryOperator<String> mask) {
        place.texts()
                .forEach(column ->
                        Optional.ofNullable(row.get(column)).map(mask).ifPresent(masked -> row.set(column, masked)));
        for (String column : place.others()) {
            String value = row.get(column);
            if (value != null && !place.texts().isEmpty()) {
                row.set(place.texts().get(0), mask.apply(value));
            }
            row.set(column, null);
        }
        String old = place.inOld().isEmpty() ? null : row.get(OLD);
        if (old != null) {
            row.set(
                    OLD,
                    LogEntry.oldWith(
                            old,
                            name -> place.inOld().stream().anyMatch(one -> Names.areOfOneColumn(one, name)),
                            mask));
        }
        KEYS.stream().filter(key -> hidesKeys(place) && row.get(key) != null).forEach(key -> row.set(key, ""));
    }
}
