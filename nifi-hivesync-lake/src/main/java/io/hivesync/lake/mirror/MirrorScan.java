package io.hivesync.lake.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.hivesync.lake.layout.LakeLayout;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableState;
import io.hivesync.lake.write.PresentRows;
import io.hivesync.model.Cascade;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;

/** One committed state of a mirror, read as rows of the source. */
public final class MirrorScan {
    private final Mirror mirror;
    private final TableState table;
    private final LakeLayout layout;

    private MirrorScan(Mirror mirror, TableState table) throws StoreException {
        this.mirror = mirror;
        this.table = table;
        this.layout = mirror.stateIn(table).layoutIn(mirror.name(), table.schema());
    }

    /** Takes the state that the mirror has now. */
    public static MirrorScan of(Mirror mirror) throws StoreException {
        return new MirrorScan(mirror, mirror.table().read());
    }

    public TableDefinition definition() {
        return layout.definition();
    }

    /** Returns the name in the table of the definition's column at this index. */
    public String nameOf(int place) {
        return layout.field(place).name();
    }

    /** Visits each row of the files that may have candidates, with its identity, its sequence and these columns. */
    public void forEach(Expression candidates, Collection<Integer> places, Consumer<MergePlan.Shaped> visitor)
            throws StoreException {
        LakeLayout.Decoder decoder = layout.decoder(places);
        mirror.table().calls().call("read " + mirror.name(), () -> {
            for (RowFile file : table.files(candidates)) {
                file.readLive(decoder.projection(), (row, position) -> visitor.accept(decoder.decode(row)));
            }
            return true;
        });
    }

    /** Returns the whole rows that have these identities, in a table that stores those. */
    List<MergePlan.Shaped> withKeys(Set<String> keys, LakeScans scans) throws StoreException {
        LakeLayout.Decoder decoder = layout.decoder(definition().allColumns());
        return mirror.table().calls().call("read " + mirror.name(), () -> {
            List<MergePlan.Shaped> found = new ArrayList<>();
            PresentRows.placesOf(table, layout, scans, keys)
                    .forEach((file, positions) -> file.readAll(decoder.projection(), (row, position) -> {
                        if (positions.get(position)) {
                            found.add(decoder.decode(row));
                        }
                    }));
            return found;
        });
    }

    /** Answers as {@link MirrorStore#children} does. */
    Optional<List<MergePlan.Shaped>> children(ChildSearch search) throws StoreException {
        TableDefinition shape = definition();
        Map<Integer, Integer> byId = shape.places();
        if (!byId.keySet().containsAll(search.columns())) {
            return Optional.empty();
        }
        List<Integer> places = search.columns().stream()
                .map(id -> requireNonNull(byId.get(id)))
                .toList();
        List<MergePlan.Shaped> found = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        BooleanSupplier fits = () -> found.size() <= ChildSearch.MOST_ROWS && bytes.get() <= ChildSearch.MOST_BYTES;
        forEach(
                holdingAny(places.get(0), search.values()),
                search.whole()
                        ? shape.allColumns()
                        : Stream.concat(places.stream(), shape.key().stream()).toList(),
                row -> {
                    if (fits.getAsBoolean()
                            && !row.key().isEmpty()
                            && search.values()
                                    .contains(Cascade.textsOf(
                                            shape, places, row.change().row()))) {
                        found.add(row);
                        bytes.addAndGet(row.change().heapBytes());
                    }
                });
        return fits.getAsBoolean() ? Optional.of(found) : Optional.empty();
    }

    private Expression holdingAny(int place, Set<List<String>> values) {
        Column column = definition().columns().get(place);
        if (column.type() == ColumnType.TEXT && !values.isEmpty()) {
            List<String> texts = values.stream().map(value -> value.get(0)).toList();
            return Expressions.and(
                    Expressions.greaterThanOrEqual(nameOf(place), Collections.min(texts, Comparators.charSequences())),
                    Expressions.lessThanOrEqual(nameOf(place), Collections.max(texts, Comparators.charSequences())));
        }
        if (!column.holdsIntegers()) {
            return Expressions.alwaysTrue();
        }
        LongSummaryStatistics range = values.stream()
                .map(value -> Longs.tryParse(value.get(0)))
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .summaryStatistics();
        return Expressions.and(
                Expressions.greaterThanOrEqual(nameOf(place), range.getMin()),
                Expressions.lessThanOrEqual(nameOf(place), range.getMax()));
    }
}
