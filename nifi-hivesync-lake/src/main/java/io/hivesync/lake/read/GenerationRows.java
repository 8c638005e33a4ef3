package io.hivesync.lake.read;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.KeptColumns;
import io.hivesync.columns.ShardColumns;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.mirror.MirrorScan;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.Buckets;
import io.hivesync.store.Checksum;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.RowChecksums;
import io.hivesync.store.RowScope;
import io.hivesync.store.StoreException;
import io.hivesync.store.ValueText;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A generation's present rows in its own columns, whether it has a table to itself or is one of some shards. */
final class GenerationRows implements MirrorRows {

    private final Mirror mirror;
    private final TableId generation;
    private final TableDefinition definition;
    private final TableDefinition stored;
    private final List<Integer> places;

    private GenerationRows(Mirror mirror, TableId generation, TableDefinition definition, List<Integer> places) {
        this.mirror = mirror;
        this.generation = generation;
        this.definition = definition;
        this.stored = mirror.state().definition();
        this.places = places;
    }

    /** Returns nothing if the table does not have this definition's columns. */
    static Optional<GenerationRows> of(Mirror mirror, TableId generation, TableDefinition definition) {
        TableDefinition stored = mirror.state().definition();
        List<Integer> places;
        if (generation.target().namesOrigins()) {
            List<String> names = Lists.transform(stored.columns(), Column::name);
            places = ColumnNaming.PLAIN.namesOf(definition).stream()
                    .map(names::indexOf)
                    .toList();
        } else {
            Map<Integer, Integer> byId = stored.places();
            places = definition.columns().stream()
                    .map(column -> byId.getOrDefault(column.id(), -1))
                    .toList();
        }
        return places.contains(-1)
                ? Optional.empty()
                : Optional.of(new GenerationRows(mirror, generation, definition, places));
    }

    @Override
    public HiveName name() {
        return mirror.name();
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    /** Visits the rows with their identities, their sequences and these columns. The other columns are NULL. */
    void forEach(RowScope scope, Collection<Integer> columns, Consumer<MergePlan.Shaped> visitor)
            throws StoreException {
        MirrorScan scan = scanNow();
        String prefix = generation.target().namesOrigins() ? RowKey.prefixOfShard(generation) : "";
        Expression candidates = prefix.isEmpty() ? Expressions.alwaysTrue() : Expressions.startsWith(Names.KEY, prefix);
        for (RowScope.Condition condition : scope.conditions()) {
            if (condition instanceof RowScope.Bound bound
                    && stored.columns().get(places.get(bound.column())).holdsIntegers()
                    && bound.value().bitLength() < Long.SIZE) {
                String column = scan.nameOf(places.get(bound.column()));
                long value = bound.value().longValue();
                candidates = Expressions.and(
                        candidates,
                        bound.comparison() == RowScope.Comparison.AT_LEAST
                                ? Expressions.greaterThanOrEqual(column, value)
                                : Expressions.lessThanOrEqual(column, value));
            }
        }
        List<Integer> ends = generation.target().keepsPast()
                ? List.of(KeptColumns.placeOf(KeptColumns.endOf(generation.target()), stored))
                : List.of();
        RowChecksums buckets = new RowChecksums(definition, zone());
        scan.forEach(
                candidates,
                Stream.concat(columns.stream().map(places::get), ends.stream()).toList(),
                row -> {
                    if (row.key().startsWith(prefix)
                            && ends.stream().allMatch(end -> row.change().row().get(end) == null)) {
                        Row own = inOwnColumns(row.change().row(), columns);
                        if (buckets.isIn(scope, own)) {
                            visitor.accept(new MergePlan.Shaped(
                                    row.key().substring(prefix.length()),
                                    definition,
                                    new Change(Operation.INSERT, row.change().sequence(), own)));
                        }
                    }
                });
    }

    private Row inOwnColumns(Row row, Collection<Integer> columns) {
        @Nullable Object[] values = new Object[places.size()];
        for (int column : columns) {
            int place = places.get(column);
            values[column] = ShardColumns.convertBack(
                    row.get(place),
                    stored.columns().get(place),
                    definition.columns().get(column));
        }
        return Row.of(values);
    }

    @Override
    public Map<OptionalLong, Checksum> checksums(RowScope scope, Buckets buckets) throws StoreException {
        RowChecksums checksums = new RowChecksums(definition, zone());
        forEach(
                scope,
                definition.allColumns(),
                shaped -> checksums.add(shaped.change().row(), buckets));
        return checksums.sums();
    }

    @Override
    public List<Found> read(RowScope scope) throws StoreException {
        Multiset<Found> rows = HashMultiset.create();
        List<Integer> all = definition.allColumns();
        forEach(scope, all, shaped -> {
            String text = ValueText.ofRow(definition, all, shaped.change().row(), zone());
            boolean matched = !shaped.key().isEmpty();
            rows.add(new Found(definition.hasKey() && matched ? shaped.key() : text, text, 1, matched));
        });
        return rows.elementSet().stream()
                .map(row -> new Found(row.identity(), row.text(), rows.count(row), row.repairable()))
                .toList();
    }

    private MirrorScan scanNow() throws StoreException {
        MirrorScan scan = MirrorScan.of(mirror);
        if (!scan.definition().equals(stored)) {
            throw StoreException.retryable("The columns of " + name() + " have just changed.");
        }
        return scan;
    }

    @Override
    public void requireUnchanged() throws StoreException {
        scanNow();
    }
}
