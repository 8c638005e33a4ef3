package io.hivesync.mysql.capture.follow;

import io.hivesync.model.TableName;
import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.binlog.EventBuffer;
import io.hivesync.mysql.binlog.EventKind;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.RowsEvent;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes each transaction by its outcome, so that only committed changes go out. */
public final class TransactionFollower {
    private final SourceServer server;

    private final TrackedTables tables;
    private final Outbox outbox;
    private final CaptureHost host;
    private final UnloggedChanges unlogged;
    private final SchemaFollower schema;
    private final RowFollower rows;
    private final TableChanges changes;

    public TransactionFollower(
            SourceReaders source,
            TrackedTables tables,
            Outbox outbox,
            TableChanges changes,
            CascadeFollower cascades,
            CaptureHost host) {
        this.changes = changes;
        this.server = source.server();

        this.tables = tables;
        this.outbox = outbox;
        this.host = host;
        this.unlogged = new UnloggedChanges(tables, cascades);
        MergeTables merges = new MergeTables(source, tables, outbox);
        this.schema = new SchemaFollower(source, tables, outbox, unlogged, cascades, merges, changes);
        this.rows = new RowFollower(source, tables, outbox, cascades, merges, changes, host);
    }

    /**
     * Takes a transaction that is empty, or a statement such as GRANT or OPTIMIZE, and returns false for any other. These are not counted, since
     * a replica often has some of its own, and sequences must be the same there.
     */
    public boolean applyUncounted(BinlogTransaction transaction) throws SQLException {
        Event sole = transaction.events().sole().orElse(null);
        return transaction.outcome() == BinlogTransaction.Outcome.COMMITTED
                && (transaction.events().isEmpty()
                        || (sole != null && sole.kind() == EventKind.QUERY && schema.applyUncounted(sole)));
    }

    public void apply(BinlogTransaction transaction) throws SQLException, IOException, InterruptedException {
        switch (transaction.outcome()) {
            case COMMITTED -> committed(transaction.events(), transaction.end());
            // It is logged only when part of it could not be undone.
            case ROLLED_BACK -> written(tablesOf(transaction), "a transaction on it was only partly rolled back");
            case XA_PREPARED ->
                outbox.notes()
                        .prepared()
                        .put(
                                transaction.xid(),
                                new CaptureState.Prepared(outbox.position(), transaction.end(), tablesOf(transaction)));
            case XA_ROLLED_BACK -> outbox.notes().prepared().remove(transaction.xid());
            case XA_COMMITTED -> {
                commitPrepared(transaction);
                outbox.notes().prepared().remove(transaction.xid());
            }
        }
    }

    // Its rows are read again from the binlog, so that nothing need be held, here or across a restart.
    private void commitPrepared(BinlogTransaction commit) throws SQLException, IOException, InterruptedException {
        CaptureState.Prepared prepared = outbox.notes().prepared().get(commit.xid());
        if (prepared == null || !readAgain(prepared, commit)) {
            written(
                    prepared == null ? allTables() : prepared.tables(),
                    "an XA transaction committed whose rows cannot be read");
        }
    }

    // After a failover it is found by its GTID.
    private boolean readAgain(CaptureState.Prepared prepared, BinlogTransaction commit)
            throws SQLException, IOException, InterruptedException {
        Position from = prepared.from();
        boolean here = from.isInFilesOf(server);
        try (TransactionReader earlier = here
                ? TransactionReader.beside(server, from.file(), tables::includes)
                : TransactionReader.beside(server, from, tables::includes)) {
            while (!earlier.boundary().hasReached(commit.end())) {
                BinlogTransaction read = earlier.read().orElse(null);
                if (read != null
                        && (here
                                ? read.end().equals(prepared.end())
                                : read.outcome() == BinlogTransaction.Outcome.XA_PREPARED
                                        && read.xid().equals(commit.xid()))) {
                    committed(read.events(), commit.end());
                    return true;
                }
                if (read != null) {
                    earlier.finish();
                }
            }
            return false;
        } catch (LostPosition e) {
            return false;
        }
    }

    private void committed(EventBuffer events, FilePosition end)
            throws SQLException, IOException, InterruptedException {
        Map<Long, TableMap> maps = new HashMap<>();
        events.replay(event -> {
            switch (event.kind()) {
                case TABLE_MAP -> {
                    TableMap map = new TableMap(event);
                    maps.put(map.id(), map);
                    rows.mapped(map);
                }
                case QUERY -> schema.apply(event);
                case INCIDENT -> {
                    host.warn("The server reports changes that are missing from its binlog at " + end
                            + ". Every table needs a new copy.");
                    tables.all().forEach(TrackedTable::loseTrack);
                }
                default -> {
                    RowsEvent written = new RowsEvent(event);
                    TableMap map = maps.get(written.tableId());
                    if (map == null) {
                        throw new CaptureException("The transaction that ends at " + end + " has rows of no table. "
                                + CaptureException.COPY_AGAIN);
                    }
                    TrackedTable table = tables.track(map.name());
                    if (table != null && !table.has(CaptureState.Flag.HELPER)) {
                        changes.adopt(table, end);
                    }
                    if (table != null
                            && tables.includes(map.name())
                            && written.exceeds(server.connector().settings().largestRow())) {
                        tooLarge(table, end);
                    }
                    rows.apply(map, written, end);
                }
            }
        });
    }

    // A copy gives a mirror the row once it may, or finds it gone. Nothing could give it to a log or to events later.
    private void tooLarge(TrackedTable table, FilePosition end) {
        TrackedTable.Life life = table.followed();
        if (life == null) {
            return;
        }
        String row = "A row of " + table.name() + " in the transaction that ends at " + end + " ";
        if (life.chain.keepsLog() || outbox.journal().isOn()) {
            throw new CaptureException(
                    row + "is larger than Max Row Size. Raise that, with twelve times as much heap for NiFi.");
        }
        host.warn(row + "is larger than Max Row Size, so the table needs a new copy.");
        table.loseTrack();
        table.passOver();
    }

    private List<TableName> tablesOf(BinlogTransaction transaction)
            throws SQLException, IOException, InterruptedException {
        Set<TableName> names = new LinkedHashSet<>();
        transaction.events().replay(event -> {
            if (event.kind() == EventKind.TABLE_MAP) {
                names.add(new TableMap(event).name());
            } else if (event.kind() == EventKind.QUERY) {
                names.addAll(allTables());
            }
        });
        return List.copyOf(names);
    }

    private List<TableName> allTables() {
        return tables.all().stream().map(table -> table.name()).toList();
    }

    private void written(List<TableName> names, String how) throws SQLException {
        for (TableName name : names) {
            unlogged.written(name, how);
        }
    }
}
