package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.RowImages;
import io.hivesync.mysql.binlog.RowsEvent;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.outbox.LogEntries;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.PartialRows;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.RowLayout;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.GeneratedValues;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.order.BatchChain;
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

/** Turns row events into changes. A table whose rows cannot be known whole and for sure is copied again instead. */
final class RowFollower {
    private final SourceReaders source;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final CascadeFollower cascades;
    private final MergeTables merges;
    private final TableChanges changes;
    private final CaptureHost host;
    private final Map<TrackedTable, Layout> layouts = new WeakHashMap<>();
    private final List<TableMap> statementMaps = new ArrayList<>();
    private @Nullable Sequence statementStart;

    /** @param distrusted the places of the columns that must be read from the source, whatever the binlog says of them */
    private record Layout(
            SourceTable shape,
            ByteBuffer raw,
            RowLayout rows,
            List<Integer> distrusted,
            boolean storedAsLogged,
            boolean mirrored) {}

    /** @param parent null where no foreign key is concerned */
    private record Target(
            TrackedTable table, BatchChain chain, TableMap map, CascadeFollower.@Nullable Parent parent) {}

    RowFollower(
            SourceReaders source,
            TrackedTables tables,
            Outbox outbox,
            CascadeFollower cascades,
            MergeTables merges,
            TableChanges changes,
            CaptureHost host) {
        this.source = source;
        this.tables = tables;
        this.outbox = outbox;
        this.cascades = cascades;
        this.merges = merges;
        this.changes = changes;
        this.host = host;
    }

    /** A statement maps its own table first, and then those that its triggers write. */
    void mapped(TableMap map) {
        statementMaps.add(map);
    }

    /** Takes the position after the event's transaction. */
    void apply(TableMap map, RowsEvent event, FilePosition end) throws SQLException, InterruptedException {
        merges.rowsWritten(map, statementMaps);
        if (!read(map, event, end) && event.mayCascade()) {
            cascades.passedOver(map, event);
        }
        if (event.endsStatement()) {
            statementMaps.clear();
            statementStart = null;
        }
    }

    private boolean read(TableMap map, RowsEvent event, FilePosition end) throws SQLException, InterruptedException {
        TrackedTable table = tables.find(map.name());
        TrackedTable.Life life = table == null ? null : table.followed();
        if (table == null || life == null) {
            return false;
        }
        Target target =
                new Target(table, life.chain, map, cascades.parentOf(map.name(), requireNonNull(table.shape()), event));
        try {
            Layout layout = layoutOf(table, map, end).orElse(null);
            if (layout == null) {
                table.passOver();
                return false;
            }
            RowCodec codec = table.codec(source.charsets());
            RowImages images = event.images();
            if (!layout.storedAsLogged()) {
                tables.copyAgain(table.name(), "its engine stores other values than the binlog holds");
            }
            if (event.operation() == Operation.DELETE && layout.mirrored() && mayMissItsRow(table, layout.shape())) {
                tables.copyAgain(
                        table.name(), "it has no key, and the binlog may not hold a deleted row as it was stored");
            }
            if (images.areWhole()
                    && !layout.rows().holdsHistory()
                    && layout.distrusted().isEmpty()) {
                addWhole(target, event.operation(), codec, layout.rows().fields(), images.rows());
            } else {
                addPartial(
                        target, event.operation(), new PartialRows(codec, layout.rows(), layout.distrusted(), images));
            }
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException e) {
            host.warn("Table " + table.name() + " needs a new copy, because a row event cannot be read: "
                    + (e instanceof BufferUnderflowException ? "it ends too early" : Redaction.describe(e)) + ".");
            table.loseTrack();
            table.passOver();
        }
        return table.followed() != null;
    }

    // A row without a key is known by all its values, and MariaDB computes even the stored ones anew for the image of a
    // delete.
    private boolean mayMissItsRow(TrackedTable table, SourceTable shape) {
        return !requireNonNull(table.generation()).chain.definition().hasKey()
                && source.server().isMariaDb()
                && shape.storesGenerated()
                && (table.has(CaptureState.Flag.STALE_GENERATED)
                        || table.has(CaptureState.Flag.ODD_DATES)
                        || !new GeneratedValues(shape, Session.PLAIN).surviveRebuild());
    }

    private void addWhole(Target target, Operation operation, RowCodec codec, List<Field> fields, ByteBuffer rows)
            throws SQLException, InterruptedException {
        long bytes = target.chain().pendingBytes();
        while (rows.hasRemaining()) {
            Row before = operation == Operation.UPDATE ? codec.fromBinlog(rows, fields) : null;
            Row row = codec.fromBinlog(rows, fields);
            if (target.parent() != null) {
                target.parent().changed(operation, before, row, LogEntries.Before.WHOLE);
            }
            add(target, operation, before, row, LogEntries.Before.WHOLE);
        }
        outbox.added(target.chain().pendingBytes() - bytes);
    }

    private void addPartial(Target target, Operation logged, PartialRows rows)
            throws SQLException, InterruptedException {
        // The source's key finds a row only where it is also the mirror's.
        boolean keyed = target.table().isPaged() && selectionOf(target).key().isEmpty();
        Predicate<PartialRows.Image> isKnown = image -> keyed ? image.condition() != null : image.whole();
        while (rows.hasNext()) {
            PartialRows.Read read = rows.next(logged).orElse(null);
            if (read == null) {
                continue;
            }
            PartialRows.Image before = read.before();
            PartialRows.Image row = read.row();
            if (target.parent() != null) {
                target.parent().changed(read);
            }
            boolean known = isKnown.test(row) && (before == null || isKnown.test(before));
            if (!known) {
                tables.copyAgain(
                        target.table().name(), "the binlog holds too little of a row to tell it from the others");
                if (!target.chain().keepsLog()) {
                    continue;
                }
            }
            long bytes = target.chain().pendingBytes();
            Change change = add(
                    target,
                    read.operation(),
                    before == null ? null : before.row(),
                    row.row(),
                    before == null || before.whole() ? LogEntries.Before.WHOLE : LogEntries.Before.PARTIAL);
            bytes = target.chain().pendingBytes() - bytes;
            if (change != null && known && !row.whole() && read.operation() != Operation.DELETE) {
                bytes += outbox.reread(target.table(), change.row(), requireNonNull(row.condition()));
            }
            outbox.added(bytes);
        }
    }

    private @Nullable Change add(
            Target target, Operation operation, @Nullable Row wholeBefore, Row whole, LogEntries.Before image) {
        Row before = wholeBefore == null ? null : target.table().project(wholeBefore);
        Row row = target.table().project(whole);
        boolean keyed = selectionOf(target).key().isEmpty() || holdsRuleKey(target, operation, before, row);
        BatchChain chain = target.chain();
        Sequence transaction = outbox.nextTransaction();
        if (chain.keepsLog() && !outbox.journal().isOn()) {
            long time = outbox.commitTime();
            return chain.log(
                    transaction,
                    row,
                    before != null
                            ? LogEntries.ofUpdate(chain.definition(), before, image, row, time)
                            : LogEntry.of(
                                    operation == Operation.INSERT ? LogEntry.Kind.INSERT : LogEntry.Kind.DELETE, time));
        }
        if (!keyed) {
            return null;
        }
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
        outbox.journal().row(target.map(), chain.definition(), change, before, readsFirst ? statementStart : null);
        return change;
    }

    private static Selection selectionOf(Target target) {
        return requireNonNull(target.table().generation()).selection;
    }

    /** False for a row without a key. Where no index guards the key, two rows may share one in the middle of a statement. */
    private boolean holdsRuleKey(Target target, Operation operation, @Nullable Row before, Row row) {
        TableDefinition definition = target.chain().definition();
        boolean keyed = Stream.concat(Stream.of(row), Stream.ofNullable(before))
                .allMatch(one -> definition.key().stream().allMatch(column -> one.get(column) != null));
        if (!keyed
                || (before != null
                        && !RowKey.same(definition, before, row)
                        && selectionOf(target)
                                .hasLooseKey(requireNonNull(target.table().shape())))) {
            tables.copyAgain(
                    target.table().name(), "the key that Table Rules give it was changed or set to NULL in a row");
        } else if (!outbox.journal().isOn()) {
            target.table().doubtKey(operation, row);
        }
        return keyed;
    }

    /** Empty where it is not known where each field belongs. The table then awaits a copy. */
    @SuppressWarnings("ReferenceEquality") // Each change of a shape makes a new object, and this runs for every event.
    private Optional<Layout> layoutOf(TrackedTable table, TableMap map, FilePosition end) throws SQLException {
        Layout known = layouts.get(table);
        if (known != null && known.shape() == table.shape() && known.raw().equals(map.layout())) {
            return Optional.of(known);
        }
        RowLayout rows = RowLayout.of(table.codec(source.charsets()), map.fields());
        // Alibaba Cloud adds a hidden last column where there is no key. But an ALTER that was kept out of the binlog
        // can put one anywhere.
        if (!rows.explained() && !changes.confirmNow(table, end)) {
            return Optional.empty();
        }
        SourceTable shape = requireNonNull(table.shape());
        // Events and logs tell what the writer saw. Only a mirror must read as a copy would.
        boolean mirrored = !outbox.journal().isOn()
                && !requireNonNull(table.generation()).chain.keepsLog();
        Layout layout = new Layout(
                shape,
                map.layout(),
                rows,
                mirrored ? shape.unreliableColumns() : List.of(),
                !mirrored || shape.storesAsLogged(),
                mirrored);
        layouts.put(table, layout);
        return Optional.of(layout);
    }
}
