package io.hivesync.store;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.List;

/**
 * A row of a change log. A log holds one row for each origin, sequence and key.
 *
 * @param key the identity of its source row. The rows of a copy need it, since they share their sequence.
 */
public record LogRow(
        TableId generation, TableDefinition shape, Sequence sequence, String key, Row row, LogEntry entry) {
    private static final TableDefinition NO_SHAPE = TableDefinition.of(List.of(), List.of());

    public static LogRow of(Batch batch, Change change) {
        LogEntry entry = requireNonNull(change.entry());
        return entry.kind().clears()
                ? clearing(batch.table(), change.sequence(), entry)
                : new LogRow(
                        batch.table(),
                        batch.definition(),
                        change.sequence(),
                        RowKey.inLog(batch.definition(), change.row()),
                        change.row(),
                        entry);
    }

    public static LogRow clearing(TableId generation, Sequence sequence, LogEntry entry) {
        return new LogRow(generation, NO_SHAPE, sequence, entry.kind().label(), Row.of(), entry);
    }

    public List<Object> identity() {
        return List.of(generation.source(), generation.firstName(), sequence, key);
    }
}
