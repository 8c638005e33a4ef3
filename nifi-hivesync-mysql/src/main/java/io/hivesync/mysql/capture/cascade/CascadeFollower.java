package io.hivesync.mysql.capture.cascade;

import com.google.common.collect.Maps;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.RowsEvent;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Cause;
import io.hivesync.mysql.capture.outbox.LogEntries;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.RowLayout;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.mysql.value.SourceColumn;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches the changes of foreign keys' parent tables. The binlog has no rows for what a cascade does to the children,
 * so each delete or key change of a parent is sent on for the sink to follow, or else opens a search for those.
 */
public record CascadeFollower(
        ForeignKeyCache foreignKeys,
        CascadeSender sender,
        ChildSearches searches,
        TrackedTables tables,
        BinlogCursor cursor,
        CascadeLookups lookups) {
    /** Takes the rows of one event on a parent table. In a partial image, a null may be a value that was not logged. */
    public interface Parent {
        void changed(@Nullable Row before, @Nullable Row after, LogEntries.Before image);

        /** Takes the images as a row event holds them, where only an update has two. */
        default void changed(Operation operation, @Nullable Row before, Row row, LogEntries.Before image) {
            boolean deleted = operation == Operation.DELETE;
            changed(deleted ? row : before, deleted ? null : row, image);
        }

        default void changed(PartialRows.Read read) {
            PartialRows.Image before = read.before();
            LogEntries.Before image = LogEntries.Before.of(read.operation() == Operation.DELETE ? read.row() : before);
            Row old = before == null ? null : before.row();
            changed(read.operation(), old, read.row().row(), image);
        }
    }

    /** Returns what takes the event's rows, or null if they concern no child table. */
    public @Nullable Parent parentOf(TableName name, SourceTable shape, RowsEvent event) throws SQLException {
        // While a cascade into this table is unfinished, a new row may take the key of a removed one and so hide the
        // removal. Its children are therefore searched for every key that it gains.
        Cause upstream = lookups.mayHaveLeftOrphansBelow(name);
        boolean hides = upstream != null && !upstream.isDeepest();
        List<ForeignKey> keys =
                event.mayCascade() || hides ? foreignKeys.current().referring(name) : List.of();
        if (keys.isEmpty()) {
            return null;
        }
        Map<ForeignKey, List<Integer>> places =
                Maps.toMap(keys, key -> ChildSearches.placesOf(key.referenced(), shape));

        Set<ForeignKey> unlike =
                keys.stream().filter(key -> !searches.masksAlike(key)).collect(Collectors.toSet());
        Generation own = tables.followed(name);
        BiFunction<Integer, Object, String> printer = (place, value) -> {
            SourceColumn column = shape.columns().get(place);
            Selection.Masked masked = own == null ? null : own.selection.masks().get(column.id());
            ColumnType type = column.type().columnType();
            return masked == null
                    ? type.print(value)
                    : masked.mask()
                            .apply(
                                    type,
                                    value,
                                    tables.rules().settings().rules().maskKey());
        };
        return (before, after, image) -> places.forEach((key, referenced) -> {
            if (referenced.contains(-1)) {
                searches.giveUp(key, "a column of its foreign key has another name by now");
                return;
            }
            if (after != null
                    && referenced.stream()
                            .allMatch(place ->
                                    Objects.deepEquals(before == null ? null : before.get(place), after.get(place)))) {
                return;
            }
            List<@Nullable String> old = ChildSearches.valueOf(before, referenced, printer);
            List<@Nullable String> now = ChildSearches.valueOf(after, referenced, printer);
            boolean cascaded =
                    event.mayCascade() && (after == null ? key.onDelete() : key.onUpdate()) != ForeignKey.Action.NONE;
            if (unlike.contains(key)) {
                if (cascaded || hides) {
                    searches.giveUp(key, ChildSearches.MASKED_UNLIKE);
                }
                return;
            }
            if (cascaded && image == LogEntries.Before.PARTIAL && old.contains(null)) {
                searches.giveUp(key, "the binlog holds too little of a row of " + name);
            } else if (cascaded && !old.contains(null)) {
                follow(key, shape, old, after == null ? null : now);
            }
            if (upstream != null && hides) {
                searches.leftByNow(key, upstream.deeper(), now);
            }
        });
    }

    /** @param now null for a delete */
    private void follow(
            ForeignKey key, SourceTable parent, List<@Nullable String> old, @Nullable List<@Nullable String> now) {
        CascadeSender.Outcome outcome = sender.send(key, parent, old, now);
        if (outcome == CascadeSender.Outcome.SENT) {
            return;
        }
        Sequence transaction = cursor.nextTransaction();
        Cause cause = now == null
                ? Cause.of(transaction, cursor.commitTime())
                : Cause.of(transaction, cursor.commitTime()).ofUpdate();
        searches.left(key, cause, old, transaction.nextCopy());
        if (now != null) {
            searches.arrived(key, cause, now);
        }
        // The sink may have removed the rows in between, for this run or for an earlier one.
        boolean derived = outcome == CascadeSender.Outcome.SENT_IN_DOUBT || cursor.mayRepeatEarlierRun();
        searches.seekOrphansBelow(
                key,
                cause,
                next -> (derived && searches.canJoin(next))
                        || sender.readsAhead(next.parent())
                        || searches.isFiltered(next.parent()),
                new HashSet<>());
    }

    /** Handles a delete or an update of a table whose own rows are not being sent. */
    public void skipped(TableMap map, RowsEvent event) throws SQLException {
        RowCodec codec = foreignKeys.codecOf(map.name(), cursor.boundary()).orElse(null);
        Parent parent = codec == null ? null : parentOf(map.name(), codec.table(), event);
        if (codec == null || parent == null || !readInto(parent, codec, map, event)) {
            unread(map.name(), event.operation());
        }
    }

    private static boolean readInto(Parent parent, RowCodec codec, TableMap map, RowsEvent event) {
        try {
            // The shape comes from the catalog, so any further fields are the server's hidden last columns.
            PartialRows rows = new PartialRows(codec, RowLayout.of(codec, map.fields()), List.of(), event.images());
            while (rows.hasNext()) {
                rows.next(event.operation()).ifPresent(parent::changed);
            }
            return true;
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException unreadable) {
            return false;
        }
    }

    /** Schedules copies of every table that a cascade from this one can reach. */
    public void changedWithoutRows(TableName name) throws SQLException {
        unread(name, Operation.DELETE);
        unread(name, Operation.UPDATE);
    }

    private void unread(TableName name, Operation operation) throws SQLException {
        ForeignKeyGraph known = foreignKeys.current();
        String reason = "a foreign key may have carried a change of " + name + " to it, whose rows cannot be read";
        for (ForeignKey key : known.referring(name)) {
            if (known.isVersioned(name)
                    || (operation == Operation.DELETE ? key.onDelete() : key.onUpdate()) != ForeignKey.Action.NONE) {
                searches.giveUp(key, reason);
            }
        }
    }

    /** Handles a statement that has just been applied to the tables. */
    public void after(List<Effect> effects) throws SQLException {
        ForeignKeyGraph known = foreignKeys.inUse().orElse(null);
        FilePosition statement = cursor.boundary();
        for (Effect effect : effects) {
            sender.after(effect);
            TableName newName = effect.kind() == Effect.Kind.RENAMED ? effect.other() : null;
            if (newName != null && lookups.unsettled().containsKey(effect.table())) {
                tables.copyAgain(newName, "it was renamed before a foreign key's cascade had been followed");
            }
            // The catalog shows only the present. If it was read after this statement ran, earlier changes were judged
            // by the wrong foreign keys.
            if (known != null && !statement.hasReached(known.readUntil())) {
                if (newName != null) {
                    String reason = "a cascade may have been missed before " + newName + " got its name";
                    known.touching(newName).forEach(key -> searches.giveUp(key, reason));
                } else if (effect.clauses().mayDropForeignKey) {
                    String reason =
                            "a foreign key of " + effect.table() + " may have been dropped before it could be read";
                    tables.copyAgain(effect.table(), reason);
                    known.referring(effect.table()).forEach(key -> searches.giveUp(key, reason));
                }
            }
        }
        if (effects.stream().anyMatch(Effect::isTableDdl)) {
            foreignKeys.mayHaveChanged(statement);
        }
    }
}
