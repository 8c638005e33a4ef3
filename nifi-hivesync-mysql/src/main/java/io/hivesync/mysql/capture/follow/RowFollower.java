package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.rules.Rule;
import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.RowImages;
import io.hivesync.mysql.binlog.RowsEvent;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.outbox.LogEntries;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.RowLayout;
import io.hivesync.mysql.rules.Projection;
import io.hivesync.mysql.rules.RowFilter;
import io.hivesync.mysql.schema.GeneratedValues;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.order.BatchChain;
import io.hivesync.order.LogChain;
import io.hivesync.util.Redaction;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns row events into changes. If a table's rows cannot be known whole and for sure, it is copied again instead. */
public final class RowFollower {
    /**
     * How to read the row events of one table map, for one shape.
     *
     * @param distrusted the places of the columns that must be read from the source, whatever the binlog says of them
     */
    private record Layout(
            SourceTable shape,
            ByteBuffer raw,
            RowLayout rows,
            List<Integer> distrusted,
            boolean storedAsLogged,
            boolean mirrored) {}

    /** Where the rows of one event go. The parent is null unless a foreign key refers to the table. */
    private record EventTarget(TrackedTable table, TableMap map, CascadeFollower.@Nullable Parent parent) {}

    private final RunContext run;
    private final MergeTables merges;
    private final TableChanges changes;
    private final Map<TrackedTable, Layout> layouts = new WeakHashMap<>();
    private final List<TableMap> statementMaps = new ArrayList<>();
    private @Nullable Sequence statementStart;

    public RowFollower(RunContext run, MergeTables merges, TableChanges changes) {
        this.run = run;
        this.merges = merges;
        this.changes = changes;
    }

    /** Takes each table map. A statement maps its own table first, and then those that its triggers write. */
    void mapped(TableMap map) {
        statementMaps.add(map);
    }

    /** Applies one row event of the transaction that ends at the given position. */
    void apply(TableMap map, RowsEvent event, FilePosition end) throws SQLException, InterruptedException {
        TrackedTable table = run.tables.track(map.name());
        if (table != null && !table.isHelper()) {
            changes.adopt(table, end);
            if (table.followed() != null && event.exceeds(run.server.settings().largestRow())) {
                tooLarge(table, end);
            }
        }
        merges.rowsWritten(map, statementMaps);
        boolean read = table != null && table.followed() != null && read(table, map, event, end);
        if (!read && event.mayCascade()) {
            run.cascades.skipped(map, event);
        }
        run.outbox.cascaded(run.cascades.sender().takeBytes());
        if (event.endsStatement()) {
            statementMaps.clear();
            statementStart = null;
        }
    }

    // A mirror gets the row by a copy once the limit is raised. A change log or an event stream would lack it for good.
    private void tooLarge(TrackedTable table, FilePosition end) {
        String row =
                "A row of " + table.name() + " in the transaction that ends at " + end + " is larger than Max Row Size";
        if (run.tables.sendsEvents() || run.tables.rules().of(table.name()).has(Rule.Mode.CHANGE_LOG)) {
            throw new CaptureException(row + ". Raise that, with twelve times as much heap for NiFi.");
        }
        run.host.warn(row + ", so the table needs a new copy.");
        table.loseTrack();
        table.skipRows();
    }

    /** Returns whether the event's rows were read. */
    private boolean read(TrackedTable table, TableMap map, RowsEvent event, FilePosition end)
            throws SQLException, InterruptedException {
        EventTarget target = new EventTarget(table, map, run.cascades.parentOf(map.name(), table.knownShape(), event));
        try {
            Layout layout = layoutOf(table, map, end).orElse(null);
            if (layout == null) {
                table.skipRows();
                return false;
            }
            RowCodec codec = run.tables.codecOf(table);
            RowImages images = event.images();
            if (!layout.storedAsLogged()) {
                run.tables.copyAgain(table.name(), "its engine stores other values than the binlog holds");
            }
            if (event.operation() == Operation.DELETE && layout.mirrored() && mayMissItsRow(table, layout.shape())) {
                run.tables.copyAgain(
                        table.name(), "it has no key, and the binlog may not hold a deleted row as it was stored");
            }
            RowLayout fields = layout.rows();
            boolean trusted = layout.distrusted().isEmpty();
            if (trusted && images.areWhole() && !fields.holdsHistory()) {
                addWhole(target, event.operation(), codec, fields.fields(), images.rows());
            } else {
                addPartial(target, event.operation(), new PartialRows(codec, fields, layout.distrusted(), images));
            }
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException e) {
            run.host.warn("Table " + table.name() + " needs a new copy, because a row event cannot be read: "
                    + (e instanceof BufferUnderflowException ? "it ends too early" : Redaction.describe(e)) + ".");
            table.loseTrack();
            table.skipRows();
        }
        return table.followed() != null;
    }

    // A row without a key is found by all its values. For a delete, MariaDB computes even stored generated columns
    // anew, so the logged row may differ from the one that was inserted.
    private boolean mayMissItsRow(TrackedTable table, SourceTable shape) {
        return !table.chain().definition().hasKey()
                && run.server.isMariaDb()
                && shape.storesGenerated()
                && (table.has(Flag.STALE_GENERATED)
                        || table.has(Flag.ODD_DATES)
                        || !new GeneratedValues(shape, Session.PLAIN).surviveRebuild());
    }

    private void addWhole(EventTarget target, Operation operation, RowCodec codec, List<Field> fields, ByteBuffer rows)
            throws SQLException, InterruptedException {
        TrackedTable table = target.table();
        RowFilter filter = run.tables.projectionOf(table).filter();
        long bytes = table.pendingBytes();
        while (rows.hasRemaining()) {
            Row before = operation == Operation.UPDATE ? codec.fromBinlog(rows, fields) : null;
            Row row = codec.fromBinlog(rows, fields);
            if (target.parent() != null) {
                target.parent().changed(operation, before, row, LogEntries.Before.WHOLE);
            }
            boolean was = before != null && filter.matches(before);
            if (filter.matches(row)) {
                add(
                        target,
                        before == null || was ? operation : Operation.INSERT,
                        was ? before : null,
                        row,
                        LogEntries.Before.WHOLE);
            } else if (was) {
                add(target, Operation.DELETE, null, requireNonNull(before), LogEntries.Before.WHOLE);
            }
        }
        run.outbox.added(table.pendingBytes() - bytes);
    }

    private void addPartial(EventTarget target, Operation logged, PartialRows rows)
            throws SQLException, InterruptedException {
        TrackedTable table = target.table();
        // The source's key identifies a row only if no rule gives the mirror another key.
        boolean keyed = table.hasSourceKey() && table.selection().key().isEmpty();
        Predicate<PartialRows.Image> isKnown = image -> keyed ? image.condition() != null : image.whole();
        while (rows.hasNext()) {
            PartialRows.Read read = rows.next(logged).orElse(null);
            if (read == null) {
                continue;
            }
            if (target.parent() != null) {
                target.parent().changed(read);
            }
            read = filtered(read, run.tables.projectionOf(table).filter());
            if (read == null) {
                continue;
            }
            PartialRows.Image before = read.before();
            PartialRows.Image row = read.row();
            boolean known = isKnown.test(row) && (before == null || isKnown.test(before));
            if (!known) {
                run.tables.copyAgain(table.name(), "the binlog holds too little of a row to tell it from the others");
                // Only a change log has a use for such a row, and only if it is sure to be one that is sent.
                if (!table.chain().target().keepsLog() || table.selection().filter() != null) {
                    continue;
                }
            }
            long bytes = table.pendingBytes();
            Row old = before == null ? null : before.row();
            Row sent = add(target, read.operation(), old, row.row(), LogEntries.Before.of(before));
            bytes = table.pendingBytes() - bytes;
            if (sent != null && known && !row.whole() && read.operation() != Operation.DELETE) {
                bytes += run.partialRows.add(table, sent, requireNonNull(row.condition()));
            }
            run.outbox.added(bytes);
        }
    }

    /** A row that may match is taken to do so. If it does not, the read that completes it finds none, and it is deleted. */
    private static PartialRows.@Nullable Read filtered(PartialRows.Read read, RowFilter filter) {
        Predicate<PartialRows.Image> matches =
                image -> image.whole() ? filter.matches(image.row()) : filter.mayMatch(image.row());
        PartialRows.Image before = read.before();
        boolean was = before != null && matches.test(before);
        if (matches.test(read.row())) {
            return before == null || was ? read : new PartialRows.Read(Operation.INSERT, null, read.row());
        }
        return was ? new PartialRows.Read(Operation.DELETE, null, requireNonNull(before)) : null;
    }

    /** Returns the row as it is sent, or null if no chain has taken it. */
    private @Nullable Row add(
            EventTarget target, Operation operation, @Nullable Row wholeBefore, Row whole, LogEntries.Before image) {
        TrackedTable table = target.table();
        Projection projection = run.tables.projectionOf(table);
        Row before = wholeBefore == null ? null : projection.apply(wholeBefore);
        Row row = projection.apply(whole);
        boolean keyed = table.selection().key().isEmpty() || holdsRuleKey(table, operation, before, row);
        boolean taken = false;
        for (BatchChain chain : table.chains()) {
            if (chain instanceof LogChain log && !run.tables.sendsEvents()) {
                taken |= (keyed || log.target().keepsLog()) && log(log, operation, before, row, image) != null;
            } else if (keyed) {
                taken |= mirror(target, operation, before, row) != null;
            }
        }
        return taken ? row : null;
    }

    private @Nullable Change log(
            LogChain log, Operation operation, @Nullable Row before, Row row, LogEntries.Before image) {
        long time = run.cursor.commitTime();
        LogEntry entry = before != null
                ? LogEntries.ofUpdate(log.definition(), before, image, row, time)
                : LogEntry.of(operation == Operation.INSERT ? LogEntry.Kind.INSERT : LogEntry.Kind.DELETE, time);
        return log.log(run.cursor.nextTransaction(), row, entry);
    }

    private @Nullable Change mirror(EventTarget target, Operation operation, @Nullable Row before, Row row) {
        BatchChain chain = target.table().chain();
        Sequence transaction = run.cursor.nextTransaction();
        boolean readsFirst = before != null
                && !chain.definition().hasKey()
                && !statementMaps.isEmpty()
                && target.map().name().equals(statementMaps.get(0).name());
        if (readsFirst && statementStart == null) {
            statementStart = chain.next(transaction);
        }
        Change change = before != null
                ? chain.update(transaction, before, row)
                : operation == Operation.INSERT ? chain.insert(transaction, row) : chain.delete(transaction, row);
        run.events.row(target.map(), chain.definition(), change, before, readsFirst ? statementStart : null);
        return change;
    }

    /**
     * Tells whether a row has a value in each column of the key that a rule gives. If no unique index guards that key,
     * two rows may share it in the middle of a statement, so a change of the key costs a copy.
     */
    private boolean holdsRuleKey(TrackedTable table, Operation operation, @Nullable Row before, Row row) {
        TableDefinition definition = table.chain().definition();
        boolean keyed = Stream.concat(Stream.of(row), Stream.ofNullable(before))
                .allMatch(one -> definition.key().stream().allMatch(column -> one.get(column) != null));
        if (!keyed
                || (before != null
                        && !RowKey.same(definition, before, row)
                        && table.selection().hasLooseKey(table.knownShape()))) {
            run.tables.copyAgain(table.name(), "the key that Table Rules give it was changed or set to NULL in a row");
        } else if (!run.tables.sendsEvents()) {
            table.recheckKey(operation, row);
        }
        return keyed;
    }

    /** Matches the table map's fields to the columns. If that cannot be done, the table is left awaiting a copy. */
    @SuppressWarnings("ReferenceEquality") // Each change of a shape makes a new object, and this runs for every event.
    private Optional<Layout> layoutOf(TrackedTable table, TableMap map, FilePosition end) throws SQLException {
        Layout known = layouts.get(table);
        if (known != null && known.shape() == table.shape() && known.raw().equals(map.layout())) {
            return Optional.of(known);
        }
        RowLayout rows = RowLayout.of(run.tables.codecOf(table), map.fields());
        // An extra field may be the hidden last column that Alibaba Cloud adds to a table without a key. But an ALTER
        // that was kept out of the binlog can add one anywhere, so the catalog must decide.
        if (!rows.explained() && !changes.confirmNow(table, end)) {
            return Optional.empty();
        }
        SourceTable shape = table.knownShape();
        boolean mirrored = run.tables.isMirror(table);
        List<Integer> distrusted = mirrored ? shape.unreliableColumns() : List.of();
        Layout layout =
                new Layout(shape, map.layout(), rows, distrusted, !mirrored || shape.storesAsLogged(), mirrored);
        layouts.put(table, layout);
        return Optional.of(layout);
    }
}
