package io.hivesync.mysql.capture.outbox;

import com.google.common.collect.Sets;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.copy.KeyLookup;
import io.hivesync.order.BatchChain;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Completes the changes that the binlog holds only in part, as with binlog_row_image=MINIMAL, by reading their rows
 * just before they go out. A row may have changed again by then, but that change has its own event, which comes later.
 */
public final class PartialRowReads {
    private static final int FIRST_ROWS_PER_BATCH = 64;
    private static final int BATCHES_OF_SLACK = 4;

    private record Wanted(Row part, String condition) {}

    private final SourceReaders source;
    private final TrackedTables tables;
    private final CaptureHost host;
    private final long batchBytes;
    private final ExpiringFlag ahead;
    private final Map<TrackedTable, List<Wanted>> wanted = new LinkedHashMap<>();
    private final Map<TrackedTable, Long> rowBytes = new WeakHashMap<>();

    public PartialRowReads(
            SourceReaders source, TrackedTables tables, BinlogCursor cursor, CaptureHost host, long batchBytes) {
        this.source = source;
        this.tables = tables;
        this.host = host;
        this.batchBytes = batchBytes;
        this.ahead = new ExpiringFlag(CaptureState.Flag.READ_AHEAD, tables, cursor);
    }

    /** Notes a partial row that waits in its table's chain, and returns the heap that it may take once it is whole. */
    public long add(TrackedTable table, Row part, String condition) {
        wanted.computeIfAbsent(table, any -> new ArrayList<>()).add(new Wanted(part, condition));
        return rowBytes.getOrDefault(table, batchBytes / FIRST_ROWS_PER_BATCH);
    }

    public boolean isEmpty() {
        return wanted.isEmpty();
    }

    /** Tells whether some of a table's rows are, or will be, sent as the source had them at a later position. */
    public boolean readsAhead(@Nullable TrackedTable table) {
        return wanted.containsKey(table) || ahead.isSet(table);
    }

    public void expireFlags() {
        ahead.expire();
    }

    /** The positions lie before and after the transaction being applied. Between transactions they are equal. */
    void complete(FilePosition before, Position after, EventOutbox events) throws SQLException, InterruptedException {
        source.server().awaitVisible(after.file(), after.gtids());
        IdentityHashMap<Row, Function<Change, @Nullable Change>> amendments = new IdentityHashMap<>();

        for (Map.Entry<TrackedTable, List<Wanted>> entry : wanted.entrySet()) {
            TrackedTable table = entry.getKey();
            Map<String, Row> found = read(table, entry.getValue(), before).orElse(null);
            if (found == null) {
                host.info("Table " + table.name() + " needs a new copy: the binlog holds only parts of its rows, and"
                        + " they cannot be read as they were.");
                table.wantCopy();
            }
            Set<Row> parts = Sets.newIdentityHashSet();
            entry.getValue().forEach(one -> parts.add(one.part()));
            for (BatchChain chain : table.chains()) {
                Function<Change, @Nullable Change> amendment =
                        change -> parts.contains(change.row()) ? completed(table, chain, change, found) : change;
                chain.amend(amendment);
                parts.forEach(part -> amendments.put(part, amendment));
            }
        }
        events.amend(
                change -> amendments.getOrDefault(change.row(), same -> same).apply(change));
        FilePosition end = source.server().binlogEnd();
        wanted.keySet().forEach(table -> ahead.set(table, end));
        wanted.clear();
    }

    /** @param found null if the rows could not be read */
    private static @Nullable Change completed(
            TrackedTable table, BatchChain chain, Change change, @Nullable Map<String, Row> found) {
        String key = RowKey.ofKeyed(chain.definition(), change.row());
        Row whole = found == null ? null : found.get(key);
        LogEntry entry = change.entry();
        if (entry != null
                && chain.target().keepsLog()
                && (whole != null || table.selection().filter() == null)) {
            return LogEntries.completed(change, entry, whole);
        }
        if (whole != null) {
            return new Change(change.operation(), change.sequence(), whole, entry);
        }
        if (found == null || (entry != null && change.operation() == Operation.INSERT)) {
            return null;
        }
        // The row may be one that the filter keeps from leaving the source, so only its key goes out.
        Row gone =
                RowKey.parse(chain.definition(), entry == null || entry.oldKey().isEmpty() ? key : entry.oldKey());
        return new Change(
                Operation.DELETE,
                change.sequence(),
                gone,
                entry == null ? null : LogEntry.of(LogEntry.Kind.DELETE, entry.time()));
    }

    /** Returns the rows by key, or nothing if the table has been altered since or cannot be read now. */
    private Optional<Map<String, Row>> read(TrackedTable table, List<Wanted> rows, FilePosition since)
            throws SQLException {
        if (table.followed() == null) {
            return Optional.empty();
        }
        RowCodec codec = tables.codecOf(table);
        List<String> conditions =
                rows.stream().map(Wanted::condition).distinct().toList();
        Optional<List<Row>> read;
        try {
            read = KeyLookup.read(
                    source.server().connection(), table.name(), codec, conditions, BATCHES_OF_SLACK * batchBytes);
        } catch (SQLException e) {
            Sql.rethrowIfConnectionLost(e);
            return Optional.empty();
        } catch (IllegalArgumentException ofAnotherShape) {
            return Optional.empty();
        }
        if (read.isEmpty() || !source.statements().shapeStillHolds(table.name(), since)) {
            rowBytes.remove(table);
            return Optional.empty();
        }
        TableDefinition definition = table.chain().definition();
        Map<String, Row> byKey = new HashMap<>();
        read.get().stream()
                .map(tables.projectionOf(table)::apply)
                .forEach(row -> byKey.put(RowKey.ofKeyed(definition, row), row));
        read.get().stream().mapToLong(Row::heapBytes).max().ifPresent(largest -> rowBytes.put(table, largest));
        return Optional.of(byKey);
    }
}
