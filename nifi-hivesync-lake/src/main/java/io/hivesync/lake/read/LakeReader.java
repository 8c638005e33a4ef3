package io.hivesync.lake.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import io.hivesync.columns.ShardPlans;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.log.LoggedRows;
import io.hivesync.lake.mirror.MirrorSearch;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.status.LedgerCache;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.RowScope;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads a flow's mirrors from their files, with no query engine. */
public record LakeReader(LakeFlow flow, LedgerCache ledger) implements MirrorReader {
    private static final int PARENTS_PER_PASS = 500_000;

    @Override
    public boolean hasApplied(TableId generation, long batch) throws StoreException {
        return ledger.hasApplied(generation, batch);
    }

    @Override
    public List<StatusEntry> status(TableId generation) throws StoreException {
        return ledger.status(generation);
    }

    @Override
    public Optional<MirrorRows> find(TableId generation, TableDefinition definition) throws StoreException {
        return mirrorOf(generation)
                .filter(mirror -> generation.target().namesOrigins()
                        || mirror.state().definition().version() == definition.version())
                .flatMap(mirror -> GenerationRows.of(mirror, generation, definition));
    }

    private Optional<Mirror> mirrorOf(TableId generation) throws StoreException {
        if (generation.target().ownsTable()) {
            return MirrorSearch.find(flow, generation, ledger.namesOf(generation));
        }
        HiveName name = HiveName.of(generation.target().table());
        return MirrorSearch.ours(flow, name)
                .filter(mirror -> mirror.id().equals(ShardPlans.idOf(name))
                        && mirror.owner().flow().equals(flow.name()));
    }

    /** Visits the rows that are wanted, with their identities, their sequences and these columns. */
    private void forEach(
            End end, List<Integer> columns, Predicate<MergePlan.Shaped> wanted, Consumer<MergePlan.Shaped> visitor)
            throws StoreException {
        Supplier<StoreException> missing =
                () -> StoreException.permanent("No " + flow.format().label() + " table has the rows and columns of "
                        + end.generation().firstName() + ".");
        if (end.generation().target().keepsLog()) {
            LoggedRows.of(flow, end.generation(), end.definition())
                    .orElseThrow(missing)
                    .forEach(columns, wanted, visitor);
            return;
        }
        mirrorOf(end.generation())
                .flatMap(mirror -> GenerationRows.of(mirror, end.generation(), end.definition()))
                .orElseThrow(missing)
                .forEach(RowScope.ALL, columns, row -> {
                    if (wanted.test(row)) {
                        visitor.accept(row);
                    }
                });
    }

    /** Visits each row that has no NULL in the foreign key and whose values there are wanted, with those values. */
    private void forEach(End end, Predicate<List<String>> wanted, BiConsumer<MergePlan.Shaped, List<String>> visitor)
            throws StoreException {
        forEach(
                end,
                end.columns(),
                row -> valuesOf(end, row).filter(wanted).isPresent(),
                row -> visitor.accept(row, valuesOf(end, row).orElseThrow()));
    }

    private static Optional<List<String>> valuesOf(End end, MergePlan.Shaped row) {
        List<String> values = new ArrayList<>();
        for (int column : end.columns()) {
            Object value = row.change().row().get(column);
            if (value == null || row.key().isEmpty()) {
                return Optional.empty();
            }
            values.add(end.definition().columns().get(column).type().print(value));
        }
        return Optional.of(exact(end, values));
    }

    /** A decimal or a time has one spelling, whatever its column's scale. */
    private static List<String> exact(End end, List<String> values) {
        return Streams.zip(end.columns().stream(), values.stream(), (column, value) -> switch (end.definition()
                        .columns()
                        .get(column)
                        .type()) {
                    case DECIMAL, DATETIME, TIMESTAMP -> RowKey.withoutEndZeros(value);
                    default -> value;
                })
                .toList();
    }

    private static List<String> folded(End end, List<String> values) {
        return Streams.zip(
                        end.columns().stream(),
                        values.stream(),
                        (column, value) ->
                                end.definition().columns().get(column).type() == ColumnType.TEXT
                                        ? Ascii.toLowerCase(CharMatcher.is(' ').trimTrailingFrom(value))
                                        : value)
                .toList();
    }

    @Override
    public List<String> referring(End child, Map<List<String>, Sequence> values, int most) throws StoreException {
        Map<List<String>, Sequence> wanted = new HashMap<>();
        values.forEach((value, sequence) -> wanted.merge(folded(child, exact(child, value)), sequence, Sequence::max));
        List<String> keys = new ArrayList<>();
        forEach(child, own -> wanted.containsKey(folded(child, own)), (row, own) -> {
            Sequence change = requireNonNull(wanted.get(folded(child, own)));
            Sequence written = row.change().sequence();
            if (keys.size() < most && (change.isAfter(written) || written.equals(written.ofCascades()))) {
                keys.add(row.key());
            }
        });
        return keys;
    }

    /** The parent's values are compared in parts, so that a large table needs more passes and no more memory. */
    @Override
    public List<String> orphans(End child, End parent, int most) throws StoreException {
        List<String> keys = new ArrayList<>();
        AtomicLong parents = new AtomicLong();
        forEach(parent, any -> true, (row, values) -> parents.incrementAndGet());
        int passes = Math.toIntExact(parents.get() / PARENTS_PER_PASS + 1);
        for (int pass = 0; pass < passes && keys.size() < most; pass++) {
            int part = pass;
            Set<List<String>> held = new HashSet<>();
            Predicate<List<String>> isOfPass = values -> Math.floorMod(values.hashCode(), passes) == part;
            forEach(parent, isOfPass, (row, values) -> held.add(values));
            forEach(child, isOfPass.and(values -> !held.contains(values)), (row, values) -> {
                if (keys.size() < most) {
                    keys.add(row.key());
                }
            });
        }
        return keys;
    }

    @Override
    public Map<String, Row> rows(End table, List<String> keys) throws StoreException {
        Set<String> wanted = new HashSet<>(keys);
        Map<String, Row> rows = new HashMap<>();
        AtomicLong bytes = new AtomicLong();
        forEach(table, table.definition().allColumns(), row -> wanted.contains(row.key()), row -> {
            if (bytes.addAndGet(row.change().heapBytes()) <= ChildSearch.MOST_BYTES) {
                rows.put(row.key(), row.change().row());
            }
        });
        if (bytes.get() > ChildSearch.MOST_BYTES) {
            throw ChildSearch.tooMany();
        }
        return rows;
    }

    @Override
    public void cancel() {
        flow.scans().cancel();
    }
}
