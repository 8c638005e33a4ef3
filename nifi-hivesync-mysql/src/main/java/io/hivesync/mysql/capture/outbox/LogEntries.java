package io.hivesync.mysql.capture.outbox;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.order.LogChain;
import io.hivesync.util.Json;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds what a change log records about a row event beside the row itself. */
public final class LogEntries {

    private LogEntries() {}

    /** Says whether a before image has every column. In a partial one, a null may be a value that was not logged. */
    public enum Before {
        WHOLE,
        PARTIAL;

        public static Before of(PartialRows.@Nullable Image image) {
            return image == null || image.whole() ? WHOLE : PARTIAL;
        }
    }

    /** Fills the values that the binlog lacks from the source's present row. The kind of change stays what it was. */
    static Change completed(Change change, LogEntry entry, @Nullable Row present) {
        if (present == null) {
            return change;
        }
        @Nullable Object[] values = change.row().values().toArray();
        Arrays.setAll(values, column -> values[column] == null ? present.get(column) : values[column]);
        return Change.logged(
                change.sequence(), new Row(Arrays.asList(values), change.row().keyBytes()), entry);
    }

    /** Logs what became of a row between two reads, if anything did. Each is null where there was no such row. */
    public static void logDifference(LogChain log, @Nullable Row before, @Nullable Row now, long time) {
        if (before != null && now != null) {
            if (!log.definition().allColumns().stream()
                    .allMatch(place ->
                            log.definition().columns().get(place).areSame(before.get(place), now.get(place)))) {
                log.logRepaired(now, ofUpdate(log.definition(), before, Before.WHOLE, now, time));
            }
        } else if (before != null) {
            log.logRepaired(before, LogEntry.of(LogEntry.Kind.DELETE, time));
        } else if (now != null) {
            log.logRepaired(now, LogEntry.of(LogEntry.Kind.INSERT, time));
        }
    }

    /** Records an update's old values and old key. The rows must already lack the columns that rules leave out. */
    public static LogEntry ofUpdate(TableDefinition table, Row before, Before image, Row after, long time) {
        ObjectNode old = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < table.columns().size(); i++) {
            Object value = before.get(i);
            if ((image == Before.WHOLE || value != null)
                    && !table.columns().get(i).areSame(value, after.get(i))) {
                old.set(table.columns().get(i).name(), Json.tree(value));
            }
        }
        boolean keepsKey = table.hasKey() && RowKey.same(table, before, after);
        return new LogEntry(LogEntry.Kind.UPDATE, time, old.toString(), keepsKey ? "" : RowKey.inLog(table, before));
    }
}
