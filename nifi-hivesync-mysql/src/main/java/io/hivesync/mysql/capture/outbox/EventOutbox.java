package io.hivesync.mysql.capture.outbox;

import io.hivesync.model.Change;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.SourceEvent;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.mysql.capture.tables.LoggedStatement;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.util.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects single events in source order for Stock JSON, and does nothing for Records. After a restart inside a
 * transaction, the tables' chains know which rows have gone out. The begin and DDL events, called markers, are counted
 * here.
 */
public final class EventOutbox {
    private final @Nullable EventSettings settings;
    private final Clock clock;
    private List<SourceEvent> events = new ArrayList<>();
    private long nextId;
    private SourceEvent.@Nullable Origin origin;
    private @Nullable String database;
    private int markers;
    private int markersSent;
    private boolean touched;

    public EventOutbox(@Nullable EventSettings settings, CaptureState.EventCount stored, Clock clock) {
        this.clock = clock;
        this.settings = settings;
        this.nextId = stored.nextId();
        this.markersSent = stored.markers();
    }

    public CaptureState.EventCount count() {
        return new CaptureState.EventCount(nextId, Math.max(markers, markersSent));
    }

    private static SourceEvent.Origin origin(Sequence transaction, long epochMillis, Position position) {
        FilePosition file = position.file();
        return new SourceEvent.Origin(transaction, epochMillis, file.file(), file.offset(), position.lastGtids());
    }

    public void begin(Sequence transaction, long epochMillis, Supplier<Position> start) {
        origin = settings != null ? origin(transaction, epochMillis, start.get()) : null;
    }

    /** Adds a row event. The change is null if it went out before a restart in the middle of this transaction. */
    public void row(
            TableMap table,
            TableDefinition definition,
            @Nullable Change change,
            @Nullable Row before,
            @Nullable Sequence readAt) {
        if (origin == null || settings == null) {
            return;
        }
        if (database == null && settings.beginAndCommit()) {
            database = table.name().database();
            marker(new SourceEvent.Begin(origin, database));
        }
        if (change != null) {
            touched = true;
            events.add(
                    new SourceEvent.RowChanged(origin, table.name(), table.id(), definition, change, before, readAt));
        }
    }

    public void ddl(TableName table, LoggedStatement statement) {
        if (origin != null && settings != null && settings.ddl()) {
            // A statement that used a temporary table may have emptied that one instead.
            boolean truncates = !statement.event().usesTemporaryTables()
                    && statement.effects().stream().allMatch(effect -> effect.kind() == Effect.Kind.TRUNCATED);
            marker(new SourceEvent.Ddl(origin, table, statement.sql(), truncates));
        }
    }

    private void marker(SourceEvent event) {
        if (++markers > markersSent) {
            touched = true;
            events.add(event);
        }
    }

    public void commit() {
        if (origin != null && database != null) {
            events.add(new SourceEvent.Commit(origin, database));
        }
        database = null;
        markers = 0;
        markersSent = 0;
        touched = false;
    }

    public void copied(TableName table, TableDefinition definition, List<Change> changes, Position position) {
        if (settings != null && !changes.isEmpty()) {
            SourceEvent.Origin chunk =
                    origin(changes.get(0).sequence(), clock.now().toEpochMilli(), position);
            changes.forEach(change ->
                    events.add(new SourceEvent.RowChanged(chunk, table, null, definition, change, null, null)));
        }
    }

    /** Replaces or drops waiting events' changes. An update whose row is gone becomes a delete of the old row. */
    void amend(Function<Change, @Nullable Change> amendment) {
        List<SourceEvent> amended = new ArrayList<>();
        for (SourceEvent event : events) {
            if (!(event instanceof SourceEvent.RowChanged row)) {
                amended.add(event);
                continue;
            }
            Change change = amendment.apply(row.change());
            Row before = row.before();
            if (change != null && before != null && change.operation() == Operation.DELETE) {
                change = new Change(Operation.DELETE, change.sequence(), before);
                before = null;
            }
            if (change != null) {
                amended.add(new SourceEvent.RowChanged(
                        row.origin(), row.table(), row.tableId(), row.definition(), change, before, row.readAt()));
            }
        }
        events = amended;
    }

    Delivery.Events drain() {
        Delivery.Events drained = new Delivery.Events(events, nextId, touched);
        nextId += events.size();
        events = new ArrayList<>();
        return drained;
    }
}
