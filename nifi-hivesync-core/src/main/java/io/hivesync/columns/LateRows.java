package io.hivesync.columns;

import io.hivesync.model.Column;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.LogRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes excluded columns out of rows that were sent before their rule came, and arrive after the log may have been cleared. */
public record LateRows(LogHistory history) {
    public LogRow withoutExcluded(LogRow row) {
        LogHistory.Generation newest = history.byOrigin().get(row.generation().origin());
        if (newest == null || !newest.created().isAfter(row.generation().created())) {
            return row;
        }
        TableDefinition present = newest.shapes().get(newest.shapes().size() - 1);
        List<Column> columns = row.shape().columns();
        List<String> hidden =
                columns.stream().map(Column::name).filter(present::excludes).toList();
        if (hidden.isEmpty()) {
            return row;
        }
        @Nullable Object[] values = new Object[columns.size()];
        Arrays.setAll(
                values,
                place -> hidden.contains(columns.get(place).name())
                        ? null
                        : row.row().get(place));
        LogEntry entry = row.entry();
        String old = LogEntry.oldWithout(entry.old(), hidden::contains);
        return new LogRow(
                row.generation(),
                row.shape(),
                row.sequence(),
                row.key(),
                new Row(Arrays.asList(values), row.row().keyBytes()),
                new LogEntry(entry.kind(), entry.time(), old, entry.oldKey()));
    }
}
