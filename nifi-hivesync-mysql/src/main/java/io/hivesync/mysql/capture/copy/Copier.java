package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Change;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.Chunk;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeylessSnapshot;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Copies tables beside the binlog reader, several at once and a chunk of each in turn. A chunk is thrown away if a statement touched
 * its table while it was read.
 */
public final class Copier implements AutoCloseable {
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private final CaptureSettings settings;
    private final Charsets charsets;
    private final Outbox outbox;
    private final CopySource source;
    private final BackgroundReads errands;
    private final CopySchedule schedule;
    private final OpenSnapshots snapshots;
    private final CopyStarter starter;
    private final ShapeChecks shapeChecks;
    private final SampleChecks sampleChecks;
    private final Repairs repairs;
    private final UniquenessChecks keys;
    private final CascadeRepairs lookups;
    private long nextLook = System.nanoTime();
    private long acceptedBytes;
    private boolean startsFirst;
    private boolean repairsFirst;

    public Copier(
            CaptureSettings settings,
            SourceReaders main,
            TrackedTables tables,
            Outbox outbox,
            TransactionReader reader,
            ChildSearches children,
            CaptureHost host) {
        this.settings = settings;
        this.charsets = main.charsets();
        this.outbox = outbox;
        this.source = new CopySource(main.server(), settings.copies());
        this.errands =
                new BackgroundReads(main.server(), reader, settings.copies().connections());
        this.schedule = new CopySchedule(settings, tables, outbox, host);
        this.snapshots = new OpenSnapshots(reader, errands, schedule);
        this.starter =
                new CopyStarter(settings.copies(), source, charsets, errands, snapshots, schedule, tables, outbox);
        this.shapeChecks = new ShapeChecks(source, errands, tables, outbox);
        this.sampleChecks = new SampleChecks(source, charsets, errands, tables, outbox);
        this.repairs = new Repairs(main, source, errands, children, tables, outbox, settings.batchBytes());
        this.keys = new UniquenessChecks(main, source, errands, schedule, repairs, tables, outbox);
        this.lookups = new CascadeRepairs(children, repairs, source, charsets, schedule, tables, outbox, host);
    }

    public Repairs repairs() {
        return repairs;
    }

    public boolean isBusy() {
        return errands.isBusy();
    }

    /** As {@link BackgroundReads#isDue}. */
    public boolean isDue() throws SQLException, InterruptedException {
        return errands.isDue();
    }

    /** As {@link OpenSnapshots#before}. */
    public void before(BinlogTransaction next) throws SQLException, IOException, InterruptedException {
        snapshots.before(next);
    }

    /** Releases what the reader has caught up with, and has the next things read. */
    public void advance() throws SQLException, IOException, InterruptedException {
        boolean released = errands.release();
        snapshots.advance();
        lookups.advance();
        if (released || System.nanoTime() - nextLook >= 0) {
            nextLook = System.nanoTime() + LOOK_INTERVAL.toNanos();
            sampleChecks.sendCheck();
            shapeChecks.advance();
            keys.sendNext();
            sendErrands();
            sampleChecks.sendFilling();
            source.trim();
        }
        // Last, so that the next chunks are read while these wait to go out.
        if (acceptedBytes > 0) {
            long bytes = acceptedBytes;
            acceptedBytes = 0;
            outbox.added(bytes);
        }
    }

    private void sendErrands() throws SQLException, IOException, InterruptedException {
        // In turns, so that neither a long repair nor a long copy keeps the other from the only connection.
        repairsFirst = !repairsFirst;
        boolean sent = true;
        if (repairsFirst) {
            sendRepairs();
        }
        while (sent && errands.hasRoom()) {
            startsFirst = !startsFirst;
            sent = startsFirst
                    ? starter.sendNext(this::isBeingRead) || sendNext()
                    : sendNext() || starter.sendNext(this::isBeingRead);
        }
        sendRepairs();
    }

    private void sendRepairs() throws SQLException, InterruptedException {
        boolean sent = true;
        while (sent && errands.hasRoom()) {
            sent = repairs.sendNext();
        }
    }

    private boolean isBeingRead(TrackedTable table) {
        TrackedTable.Life life = table.followed();
        return life != null && life.chain.isCopying() && (table.isPaged() || snapshots.of(table) != null);
    }

    private boolean sendNext() throws SQLException {
        List<TableRevision> next = schedule.send(this::isBeingRead, 1);
        if (next.isEmpty()) {
            return false;
        }
        TableRevision seen = next.get(0);
        BackgroundReads.Errand<CopySource.Answer<Chunk>> read = readOf(seen);
        errands.send(
                () -> {
                    try {
                        return read.run();
                    } catch (IllegalArgumentException e) {
                        throw TableUnavailable.unsupported(Redaction.describe(e));
                    }
                },
                chunk -> {
                    schedule.back(seen.table());
                    if (seen.stillHolds()) {
                        accept(seen.table(), chunk.asOf(outbox.position()));
                    }
                },
                fault -> failed(seen, fault));
        return true;
    }

    // The tables that are read at once share the batch size.
    private BackgroundReads.Errand<CopySource.Answer<Chunk>> readOf(TableRevision seen) throws SQLException {
        TrackedTable table = seen.table();
        long budget = Math.max(
                1,
                settings.batchBytes()
                        / schedule.count(this::isBeingRead, settings.copies().connections()));
        KeylessSnapshot snapshot = snapshots.of(table);
        if (snapshot != null) {
            return () -> new CopySource.Answer<>(snapshot.read(budget), null);
        }
        RowCodec codec = table.codec(charsets);
        String rest = requireNonNull(table.followed()).rest;
        CopyPoint point = schedule.pointOf(table);
        return () -> source.chunk(point, seen.name(), codec, rest, budget);
    }

    private void accept(TrackedTable table, Chunk chunk) throws IOException {
        TrackedTable.Life life = requireNonNull(table.followed());
        List<Change> changes = chunk.rows().stream()
                .map(table::project)
                .map(life.chain::copied)
                .toList();
        outbox.journal().copied(table.name(), life.chain.definition(), changes, outbox.position());
        life.rest = chunk.last() ? "" : chunk.rest();
        schedule.succeeded(table);
        if (chunk.last()) {
            life.chain.endCopy();
            schedule.ended(table);
            snapshots.close(table);
        }
        acceptedBytes += chunk.heapBytes();
        outbox.changed();
    }

    // A keyed table goes on where it was after a wait, or a fault of the replica. Any other may mean that the shape is
    // out of date.
    private void failed(TableRevision seen, TableUnavailable fault) {
        TrackedTable table = seen.table();
        schedule.back(table);
        if (seen.stillHolds()) {
            boolean goesOn = fault.reason() == TableUnavailable.Reason.BUSY
                    || fault.isOfOneRow()
                    || settings.copies().replica().isPresent();
            if (!goesOn || !table.isPaged()) {
                table.loseTrack();
            }
            schedule.failed(table, fault);
        }
    }

    @Override
    public void close() throws IOException {
        try (snapshots) {
            lookups.close();
            errands.close();
            source.close();
        }
    }
}
