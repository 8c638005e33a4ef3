package io.hivesync.mysql.capture.cascade;

import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.RowsEvent;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.LogEntries;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.RowLayout;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.mysql.value.SourceColumn;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads from the binlog the changes of foreign keys' parents, for whose children it holds no rows, and has those searched for. */
public final class CascadeFollower {
    private final ForeignKeyCache foreignKeys;
    private final TrackedTables tables;
    private final Outbox outbox;

    private final ChildSearches searches;

    /** Takes the rows of one event. In a partial image, a null may be a value that the binlog does not hold. */
    public interface Parent {
        void changed(@Nullable Row before, @Nullable Row after, LogEntries.Before image);

        /** Takes the images as an event holds them: only an update has two. */
        default void changed(Operation operation, @Nullable Row before, Row row, LogEntries.Before image) {
            boolean deleted = operation == Operation.DELETE;
            changed(deleted ? row : before, deleted ? null : row, image);
        }

        default void changed(PartialRows.Read read) {
            Operation operation = read.operation();
            PartialRows.Image before = read.before();
            PartialRows.Image old = operation == Operation.DELETE ? read.row() : before;
            changed(
                    operation,
                    before == null ? null : before.row(),
                    read.row().row(),
                    old == null || old.whole() ? LogEntries.Before.WHOLE : LogEntries.Before.PARTIAL);
        }
    }

    public CascadeFollower(ForeignKeyCache foreignKeys, ChildSearches searches, TrackedTables tables, Outbox outbox) {
        this.searches = searches;
        this.foreignKeys = foreignKeys;
        this.tables = tables;
        this.outbox = outbox;
    }

    /** Null where the event's rows concern no child. */
    public @Nullable Parent parentOf(TableName name, SourceTable shape, RowsEvent event) throws SQLException {
        // A row that takes the key of one which a cascade has removed would hide that from the lookups.
        CascadeLookups.Cause upstream = outbox.lookups().unsettled().get(name);
        boolean hides = upstream != null && !upstream.isDeepest();
        List<ForeignKey> keys =
                event.mayCascade() || hides ? foreignKeys.current().referring(name) : List.of();
        if (keys.isEmpty()) {
            return null;
        }
        Map<ForeignKey, List<Integer>> places = new LinkedHashMap<>();
        keys.forEach(key -> places.put(
                key,
                ChildSearches.placesOf(
                        key.referenced(),
                        shape.columns().stream().map(SourceColumn::name).toList())));
        CascadeLookups.Cause own =
                new CascadeLookups.Cause(outbox.nextTransaction().transaction(), 0);
        Sequence afterTransaction = outbox.nextTransaction().nextCopy();
        Set<ForeignKey> sought = new HashSet<>();
        return (before, after, image) -> places.forEach((key, referenced) -> {
            if (referenced.contains(-1)) {
                searches.giveUp(key, "a column of its foreign key has another name by now");
                return;
            }
            List<@Nullable String> old = valueOf(before, referenced, shape);
            List<@Nullable String> now = valueOf(after, referenced, shape);
            if (old.equals(now) && after != null) {
                return;
            }
            boolean cascaded =
                    event.mayCascade() && (after == null ? key.onDelete() : key.onUpdate()) != ForeignKey.Action.NONE;
            if (cascaded && image == LogEntries.Before.PARTIAL && old.contains(null)) {
                searches.giveUp(key, "the binlog holds too little of a row of " + name);
            } else if (cascaded && !old.contains(null)) {
                searches.left(key, own, old, afterTransaction);
                searches.arrived(key, own, now);
                if (sought.add(key)) {
                    searches.seekOrphansBelow(key, own);
                }
            }
            if (upstream != null && hides) {
                searches.leftByNow(key, upstream.deeper(), now);
            }
        });
    }

    /** For a delete or an update of a table that no life takes the rows of. */
    public void passedOver(TableMap map, RowsEvent event) throws SQLException {
        RowCodec codec =
                foreignKeys.codecOf(map.name(), outbox.position().file()).orElse(null);
        Parent parent = codec == null ? null : parentOf(map.name(), codec.table(), event);
        if (codec == null || parent == null || !tell(parent, codec, map, event)) {
            unread(map.name(), event.operation());
        }
    }

    private static boolean tell(Parent parent, RowCodec codec, TableMap map, RowsEvent event) {
        try {
            // The shape is the catalog's own, so any further fields are the server's hidden last ones.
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

    /** For rows whose values are not known. */
    public void unread(TableName name, Operation operation) throws SQLException {
        ForeignKeyGraph known = foreignKeys.current();
        for (ForeignKey key : known.referring(name)) {
            if (known.isVersioned(name)
                    || (operation == Operation.DELETE ? key.onDelete() : key.onUpdate()) != ForeignKey.Action.NONE) {
                searches.giveUp(
                        key,
                        "a foreign key may have carried a change of " + name + " to it, whose rows cannot be read");
            }
        }
    }

    /** Follows a statement that has been applied. */
    public void after(List<Effect> effects) {
        ForeignKeyGraph known = foreignKeys.inUse().orElse(null);
        FilePosition statement = outbox.position().file();
        for (Effect effect : effects) {
            TableName newName = effect.kind() == Effect.Kind.RENAMED ? effect.other() : null;
            if (newName != null && outbox.lookups().unsettled().containsKey(effect.table())) {
                tables.copyAgain(newName, "it was renamed before a foreign key's cascade had been followed");
            }
            // The catalog shows only the present, so the changes before this statement went by foreign keys from after
            // it.
            if (known != null && !statement.hasReached(known.readUntil())) {
                if (newName != null) {
                    known.touching(newName)
                            .forEach(key -> searches.giveUp(
                                    key, "a cascade may have been missed before " + newName + " got its name"));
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

    private static List<@Nullable String> valueOf(@Nullable Row row, List<Integer> places, SourceTable shape) {
        List<@Nullable String> value = new ArrayList<>(places.size());
        places.forEach(place -> value.add(
                row == null
                        ? null
                        : ChildSearches.print(shape.columns().get(place).type().columnType(), row.get(place))));
        return value;
    }
}
