package io.hivesync.lake.log;

import static java.util.Objects.requireNonNull;

import io.hivesync.columns.LogHistory;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.LogId;
import io.hivesync.store.LogScope;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The present rows of one generation, as they follow from its change log. */
public final class LoggedRows {
    private static final int MOST_KEYS = 4 * ChildSearch.MOST_ROWS;

    private final LakeTable log;
    private final TableState state;
    private final TableId generation;
    private final TableDefinition definition;
    private final List<TableDefinition> shapes;

    private LoggedRows(
            LakeTable log,
            TableState state,
            TableId generation,
            TableDefinition definition,
            List<TableDefinition> shapes) {
        this.log = log;
        this.state = state;
        this.generation = generation;
        this.definition = definition;
        this.shapes = shapes;
    }

    /** Returns nothing unless the log with the usual suffix has this as its source table's newest generation. */
    public static Optional<LoggedRows> of(LakeFlow flow, TableId generation, TableDefinition definition)
            throws StoreException {
        Optional<LakeTable> log =
                flow.format().find(new LakeLogs(flow).nameOf(LogId.of(LogScope.USUAL.idOf(generation))));
        if (log.isEmpty()) {
            return Optional.empty();
        }
        TableState state = log.get().read();
        return Optional.ofNullable(LogHistory.of(log.get().name(), state.properties())
                        .byOrigin()
                        .get(generation.origin()))
                .filter(newest -> newest.created().equals(generation.created()))
                .map(newest -> new LoggedRows(log.get(), state, generation, definition, newest.shapes()));
    }

    /** Visits the rows that are wanted, with these columns. It keeps in memory only the keys that have ever had such a row. */
    public void forEach(List<Integer> columns, Predicate<MergePlan.Shaped> wanted, Consumer<MergePlan.Shaped> visitor)
            throws StoreException {
        Map<String, MergePlan.Shaped> candidates = new HashMap<>();
        AtomicLong bytes = new AtomicLong();
        BooleanSupplier fits = () -> candidates.size() <= MOST_KEYS && bytes.get() <= 2 * ChildSearch.MOST_BYTES;
        scan(columns, row -> {
            MergePlan.Shaped known = candidates.get(row.key());
            Change change = row.change();
            if (fits.getAsBoolean()
                    && change.operation() != Operation.DELETE
                    && wanted.test(row)
                    && (known == null
                            || change.sequence().isAfter(known.change().sequence()))) {
                bytes.addAndGet(known == null ? change.heapBytes() : 0);
                candidates.put(row.key(), row);
            }
        });
        if (!fits.getAsBoolean()) {
            throw ChildSearch.tooMany();
        }
        AtomicReference<Sequence> cleared = new AtomicReference<>(Sequence.NONE);
        scan(List.of(), row -> {
            LogEntry entry = requireNonNull(row.change().entry());
            Sequence sequence = row.change().sequence();
            if (entry.kind().clears()) {
                cleared.accumulateAndGet(sequence, Sequence::max);
            }
            for (String key : List.of(row.key(), entry.oldKey())) {
                candidates.computeIfPresent(
                        key, (any, known) -> sequence.isAfter(known.change().sequence()) ? null : known);
            }
        });
        candidates.values().stream()
                .filter(row ->
                        !requireNonNull(cleared.get()).isAfter(row.change().sequence()))
                .forEach(visitor);
    }

    private void scan(List<Integer> columns, Consumer<MergePlan.Shaped> visitor) throws StoreException {
        LogSchema.Decoder decoder = new LogSchema(state).decoder(shapes, definition, columns);
        log.calls().call("read " + log.name(), () -> {
            for (RowFile file : state.files()) {
                file.readLive(
                        decoder.projection(),
                        (row, position) -> decoder.decode(row, generation).ifPresent(visitor));
            }
            return true;
        });
    }
}
