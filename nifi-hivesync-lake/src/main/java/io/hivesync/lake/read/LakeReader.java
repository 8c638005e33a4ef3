package io.hivesync.lake.read;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import io.hivesync.columns.ShardPlans;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.mirror.MirrorSearch;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.status.LedgerCache;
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
                .filter(mirror -> generation.target().shards()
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

    /** Visits each row that has no NULL in the foreign key, with its values there. */
    private void forEach(End end, BiConsumer<MergePlan.Shaped, List<String>> visitor) throws StoreException {
        GenerationRows rows = mirrorOf(end.generation())
                .flatMap(mirror -> GenerationRows.of(mirror, end.generation(), end.definition()))
                .orElseThrow(() ->
                        StoreException.permanent("No " + flow.format().label() + " table has the rows and columns of "
                                + end.generation().firstName() + "."));
        rows.forEach(RowScope.ALL, end.columns(), row -> {
            List<String> values = new ArrayList<>();
            for (int column : end.columns()) {
                Object value = row.change().row().get(column);
                if (value == null || row.key().isEmpty()) {
                    return;
                }
                values.add(end.definition().columns().get(column).type().print(value));
            }
            visitor.accept(row, exact(end, values));
        });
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
        forEach(child, (row, own) -> {
            Sequence change = wanted.get(folded(child, own));
            Sequence written = row.change().sequence();
            if (change != null
                    && keys.size() < most
                    && (change.isAfter(written) || written.equals(written.ofCascades()))) {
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
        forEach(parent, (row, values) -> parents.incrementAndGet());
        int passes = Math.toIntExact(parents.get() / PARENTS_PER_PASS + 1);
        for (int pass = 0; pass < passes && keys.size() < most; pass++) {
            int part = pass;
            Set<List<String>> held = new HashSet<>();
            forEach(parent, (row, values) -> {
                if (Math.floorMod(values.hashCode(), passes) == part) {
                    held.add(values);
                }
            });
            forEach(child, (row, values) -> {
                if (Math.floorMod(values.hashCode(), passes) == part && keys.size() < most && !held.contains(values)) {
                    keys.add(row.key());
                }
            });
        }
        return keys;
    }

    @Override
    public void cancel() {
        flow.scans().cancel();
    }
}
