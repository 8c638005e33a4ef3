package io.hivesync.mysql.capture.outbox;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.util.Json;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says of a row event what a change log keeps beside its row. */
public final class LogEntries {

    private LogEntries() {}

    /** In a partial image, a null may be a value that the binlog does not hold. */
    public enum Before {
        WHOLE,
        PARTIAL;

        public static Before of(PartialRows.@Nullable Image image) {
            return image == null || image.whole() ? WHOLE : PARTIAL;
        }
    }

    /** A change that the binlog holds in part stays what it was. The source's present row fills in only what the binlog lacks. */
    static Change completed(Change change, LogEntry entry, @Nullable Row present) {
        if (present == null) {
            return change;
        }
        @Nullable Object[] values = change.row().values().toArray();
        Arrays.setAll(values, column -> values[column] == null ? present.get(column) : values[column]);
        return Change.logged(
                change.sequence(), new Row(Arrays.asList(values), change.row().keyBytes()), entry);
    }

    /** Takes rows from which the left-out columns are gone. */
    public static LogEntry ofUpdate(TableDefinition table, Row before, Before image, Row after, long time) {
        ObjectNode old = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < table.columns().size(); i++) {
            Object value = before.get(i);
            if ((image == Before.WHOLE || value != null) && !Objects.deepEquals(value, after.get(i))) {
                old.set(table.columns().get(i).name(), Json.tree(value));
            }
        }
        boolean keepsKey = table.hasKey() && RowKey.same(table, before, after);
        return new LogEntry(LogEntry.Kind.UPDATE, time, old.toString(), keepsKey ? "" : RowKey.inLog(table, before));
    }
}
