package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Change;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.EventOutbox;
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
import io.hivesync.order.BatchChain;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Runs everything that reads tables beside the binlog reader: copies, repairs and checks. Several tables are copied at
 * once, a chunk of each in turn. A chunk is thrown away if a statement touched its table while it was read.
 */
public final class Copier implements AutoCloseable {
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

    private final CaptureSettings settings;
    private final TrackedTables tables;
    private final BinlogCursor cursor;
    private final Outbox outbox;
    private final EventOutbox events;
    private final CopySource source;
    private final BackgroundReads reads;
    private final CopySchedule schedule;
    private final OpenSnapshots snapshots;
    private final CopyStarter starter;
    private final DdlChecks ddlChecks;
    private final Repairs repairs;
    private final UniquenessChecks uniqueness;
    private final CascadeRepairs cascades;
    private final RequestHandler requests;
    private final Alarm nextLook;
    private long acceptedBytes;
    private boolean startsFirst;
    private boolean repairsFirst;

    public Copier(
            CaptureSettings settings,
            SourceReaders main,
            TrackedTables tables,
            BinlogCursor cursor,
            Outbox outbox,
            EventOutbox events,
            CascadeLookups lookups,
            ChildSearches children,
            CaptureHost host) {
        Clock clock = host.clock();
        this.settings = settings;
        this.tables = tables;
        this.cursor = cursor;
        this.outbox = outbox;
        this.events = events;
        this.source = new CopySource(main.server(), settings.copies(), clock);
        this.reads = new BackgroundReads(
                main.server(), cursor::boundary, settings.copies().connections(), clock);
        this.schedule = new CopySchedule(settings, tables, cursor::position, outbox::changed, host);
        this.snapshots = new OpenSnapshots(cursor, reads, schedule);
        this.starter =
                new CopyStarter(source, main.charsets(), reads, snapshots, schedule, tables, cursor, outbox, clock);
        this.ddlChecks =
                new DdlChecks(() -> new CheckQueue(source, reads, tables, clock), tables, cursor, outbox, lookups);
        this.repairs = new Repairs(
                main.server(), source, reads, children, tables, cursor, outbox, settings.batchBytes(), clock);
        this.uniqueness = new UniquenessChecks(source, reads, schedule, repairs, tables, cursor, outbox, clock);
        this.cascades = new CascadeRepairs(children, lookups, repairs, source, schedule, tables, cursor, outbox, host);
        this.requests = new RequestHandler(tables, cursor, outbox, repairs, host);
        this.nextLook = new Alarm(clock);
    }

    public RequestHandler requests() {
        return requests;
    }

    public boolean isBusy() {
        return reads.isBusy();
    }

    /** Tells whether {@link #advance} has a result to release, so that capture should not wait for the binlog first. */
    public boolean isDue() throws SQLException, InterruptedException {
        return reads.isDue();
    }

    /** Must be called before each transaction is applied, because a snapshot's copy may have to begin just there. */
    public void before(BinlogTransaction next) throws SQLException, IOException, InterruptedException {
        snapshots.before(next);
    }

    /** Releases the results that the binlog reader has caught up with, and starts the next reads. */
    public void advance() throws SQLException, IOException, InterruptedException {
        boolean released = reads.release();
        snapshots.advance();
        cascades.advance();
        if (released || nextLook.isDue()) {
            nextLook.set(LOOK_INTERVAL);
            ddlChecks.startChecks();
            uniqueness.startNext();
            startReads();
            if (!reads.isBusy()) {
                ddlChecks.fillSamples();
            }
            source.trim();
        }
        // This can block on back pressure. It comes last, so that the next chunks are being read meanwhile.
        if (acceptedBytes > 0) {
            long bytes = acceptedBytes;
            acceptedBytes = 0;
            outbox.added(bytes);
        }
    }

    // Repairs, new copies and running copies take turns to go first, so that none keeps the others from the only
    // connection.
    private void startReads() throws SQLException, IOException, InterruptedException {
        repairsFirst = !repairsFirst;
        if (repairsFirst) {
            repairs.startAll();
        }
        boolean started = true;
        while (started && reads.hasRoom()) {
            startsFirst = !startsFirst;
            started = startsFirst
                    ? starter.startNext(this::hasChunks) || startChunk()
                    : startChunk() || starter.startNext(this::hasChunks);
        }
        repairs.startAll();
    }

    private boolean hasChunks(TrackedTable table) {
        return table.followed() != null && table.isCopying() && (table.hasSourceKey() || snapshots.of(table) != null);
    }

    private boolean startChunk() throws SQLException {
        List<TableRevision> next = schedule.pick(this::hasChunks, 1);
        if (next.isEmpty()) {
            return false;
        }
        TableRevision planned = next.get(0);
        BackgroundReads.Read<CopySource.Answer<Chunk>> read = chunkOf(planned);
        reads.start(
                () -> {
                    try {
                        return read.run();
                    } catch (IllegalArgumentException e) {
                        throw TableUnavailable.unsupported(Redaction.describe(e));
                    }
                },
                chunk -> {
                    schedule.readEnded(planned.table());
                    if (planned.isCurrent()) {
                        accept(planned.table(), chunk.asOf(cursor.position()));
                    }
                },
                fault -> failed(planned, fault));
        return true;
    }

    private BackgroundReads.Read<CopySource.Answer<Chunk>> chunkOf(TableRevision planned) throws SQLException {
        TrackedTable table = planned.table();
        // The tables that are read at once share Batch Size.
        long sharing = tables.all().stream()
                .filter(this::hasChunks)
                .limit(settings.copies().connections())
                .count();
        long budget = Math.max(1, settings.batchBytes() / sharing);
        KeylessSnapshot snapshot = snapshots.of(table);
        if (snapshot != null) {
            return () -> new CopySource.Answer<>(snapshot.read(budget), null);
        }
        RowCodec codec = tables.codecOf(table);
        String remaining = requireNonNull(table.followed()).remainingRows;
        CopyPoint point = schedule.pointOf(table);
        return () -> source.chunk(point, planned.name(), codec, remaining, budget);
    }

    private void accept(TrackedTable table, Chunk chunk) throws IOException {
        BatchChain chain = table.chain();
        List<Change> changes =
                chunk.rows().stream().map(table::project).map(chain::copied).toList();
        events.copied(table.name(), chain.definition(), changes, cursor.position());
        requireNonNull(table.followed()).remainingRows = chunk.last() ? "" : chunk.rest();
        schedule.succeeded(table);
        if (chunk.last()) {
            chain.endCopy();
            schedule.ended(table);
            snapshots.close(table);
        }
        acceptedBytes += chunk.heapBytes();
        outbox.changed();
    }

    // A table with a key resumes after a lock wait, a bad row or a fault of the replica. Any other fault may mean that
    // its
    // shape is out of date, so the copy starts over.
    private void failed(TableRevision planned, TableUnavailable fault) {
        TrackedTable table = planned.table();
        schedule.readEnded(table);
        if (planned.isCurrent()) {
            boolean resumes = fault.isRetryable()
                    || fault.isOfOneRow()
                    || settings.copies().replica().isPresent();
            if (!resumes || !table.hasSourceKey()) {
                table.loseTrack();
            }
            schedule.failed(table, fault);
        }
    }

    @Override
    public void close() throws IOException {
        try (snapshots) {
            cascades.close();
            reads.close();
            source.close();
        }
    }
}
