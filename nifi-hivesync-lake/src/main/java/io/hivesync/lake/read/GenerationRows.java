package io.hivesync.lake.read;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.hivesync.columns.ColumnNaming;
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
import io.hivesync.store.RowScope;
import io.hivesync.store.StoreException;
import io.hivesync.store.ValueText;
import io.hivesync.util.Digests;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A generation's rows in its own columns, whether it has a table to itself or is one of some shards. */
final class GenerationRows implements MirrorRows {
    private static final int HEX = 16;
    private static final int DIGEST_DIGITS = 64;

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
        if (generation.target().shards()) {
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
        String prefix = generation.target().shards() ? RowKey.prefixOfShard(generation) : "";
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
        scan.forEach(candidates, columns.stream().map(places::get).toList(), row -> {
            if (row.key().startsWith(prefix)) {
                Row own = inOwnColumns(row.change().row(), columns);
                if (scope.conditions().stream().allMatch(condition -> meets(own, condition))) {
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

    private boolean meets(Row row, RowScope.Condition condition) {
        if (condition instanceof RowScope.Bound bound) {
            Object value = row.get(bound.column());
            if (value == null) {
                return false;
            }
            int order = new BigDecimal(value.toString()).compareTo(new BigDecimal(bound.value()));
            return switch (bound.comparison()) {
                case BELOW -> order < 0;
                case AT_MOST -> order <= 0;
                case AT_LEAST -> order >= 0;
            };
        }
        if (condition instanceof RowScope.InBuckets some) {
            return bucketOf(row, some.buckets()).stream()
                    .anyMatch(number -> Collections.binarySearch(some.numbers(), number) >= 0);
        }
        return bucketOf(row, ((RowScope.InNoBucket) condition).buckets()).isEmpty();
    }

    private OptionalLong bucketOf(Row row, Buckets buckets) {
        if (buckets instanceof Buckets.ByRange range) {
            Object value = row.get(range.column());
            return value == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(new BigDecimal(value.toString())
                            .toBigInteger()
                            .divide(range.width())
                            .longValue());
        }
        Buckets.ByHash hash = (Buckets.ByHash) buckets;
        return OptionalLong.of(
                digitsOf(row, definition.identityColumns(), hash.offset(), Buckets.ByHash.DIGITS) % hash.count());
    }

    private long digitsOf(Row row, List<Integer> columns, int offset, int count) {
        return Long.parseLong(
                Digests.hex(ValueText.ofRow(definition, columns, row, zone()), DIGEST_DIGITS),
                offset,
                offset + count,
                HEX);
    }

    @Override
    public Map<OptionalLong, Checksum> checksums(RowScope scope, Buckets buckets) throws StoreException {
        Map<OptionalLong, Checksum> sums = new HashMap<>();
        List<Integer> all = definition.allColumns();
        forEach(scope, all, shaped -> {
            Row row = shaped.change().row();
            OptionalLong bucket = bucketOf(row, buckets);
            if (sums.size() <= 4 * Buckets.MOST || sums.containsKey(bucket)) {
                sums.merge(
                        bucket,
                        new Checksum(1, digitsOf(row, all, 0, Checksum.DIGITS)),
                        (one, other) -> new Checksum(one.rows() + other.rows(), one.sum() + other.sum()));
            }
        });
        return sums;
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
