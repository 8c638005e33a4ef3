package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Change;
import io.hivesync.model.Row;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.Chunk;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeylessSnapshot;
import io.hivesync.mysql.rules.Projection;
import io.hivesync.order.BatchChain;
import io.hivesync.util.Alarm;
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

    public final RequestHandler requests;
    private final RunContext run;
    private final CopySource source;
    private final BackgroundReads reads;
    private final CopySchedule schedule;
    private final OpenSnapshots snapshots;
    private final CopyStarter starter;
    private final DdlChecks ddlChecks;
    private final Repairs repairs;
    private final UniquenessChecks uniqueness;
    private final CascadeRepairs cascades;

    private final Alarm nextLook;
    private long acceptedBytes;
    private boolean startsFirst;
    private boolean repairsFirst;

    public Copier(RunContext run) {
        this.run = run;
        this.source = new CopySource(run.server, run.settings.copies(), run.clock);
        int connections = run.settings.copies().connections();
        this.reads = new BackgroundReads(run.server, run.cursor::boundary, connections, run.clock);
        this.schedule = new CopySchedule(run.settings, run.tables, run.cursor::position, run.outbox::changed, run.host);
        this.snapshots = new OpenSnapshots(run.cursor, reads, schedule);
        this.starter = new CopyStarter(run, source, reads, snapshots, schedule);
        this.ddlChecks = new DdlChecks(run, source, reads);
        this.repairs = new Repairs(run, source, reads);
        this.uniqueness = new UniquenessChecks(run, source, reads, schedule, repairs);
        this.cascades = new CascadeRepairs(run, source, schedule, repairs);
        this.requests = new RequestHandler(run, repairs);
        this.nextLook = new Alarm(run.clock);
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
            run.tables.restartOvertakenCopies();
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
            run.outbox.added(bytes);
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
        reads.start(() -> supported(read), chunk -> take(planned, chunk), fault -> failed(planned, fault));
        return true;
    }

    private static <T> T supported(BackgroundReads.Read<T> read)
            throws IOException, TableUnavailable, InterruptedException {
        try {
            return read.run();
        } catch (IllegalArgumentException e) {
            throw TableUnavailable.unsupported(Redaction.describe(e));
        }
    }

    private BackgroundReads.Read<CopySource.Answer<Chunk>> chunkOf(TableRevision planned) throws SQLException {
        TrackedTable table = planned.table();
        // The tables that are read at once share Batch Size.
        long sharing = run.tables.all().stream()
                .filter(this::hasChunks)
                .limit(run.settings.copies().connections())
                .count();
        long budget = Math.max(1, run.settings.batchBytes() / sharing);
        KeylessSnapshot snapshot = snapshots.of(table);
        if (snapshot != null) {
            return () -> new CopySource.Answer<>(snapshot.read(budget), null);
        }
        RowCodec codec = run.tables.codecOf(table);
        String remaining = run.tables.projectionOf(table).remainingRows(requireNonNull(table.followed()).remainingRows);
        CopyPoint point = schedule.pointOf(table);
        return () -> source.chunk(point, planned.name(), codec, remaining, budget);
    }

    private void take(TableRevision planned, CopySource.Answer<Chunk> answer) throws IOException, TableUnavailable {
        TrackedTable table = planned.table();
        schedule.readEnded(table);
        if (!planned.isCurrent()) {
            return;
        }
        Chunk chunk = answer.asOf(run.cursor.position());
        Projection projection = run.tables.projectionOf(table);
        List<Row> rows = chunk.rows().stream().map(projection::apply).toList();
        List<BatchChain> copying =
                table.chains().stream().filter(BatchChain::isCopying).toList();
        for (BatchChain chain : copying) {
            List<Change> changes = rows.stream().map(chain::copied).toList();
            run.events.copied(table.name(), chain.definition(), changes, run.cursor.position());
        }
        requireNonNull(table.followed()).remainingRows = chunk.last() ? "" : projection.stored(chunk.rest());
        schedule.succeeded(table);
        if (chunk.last()) {
            copying.forEach(BatchChain::endCopy);
            requireNonNull(table.followed()).endsCopy = true;
            schedule.ended(table);
            snapshots.close(table);
        }
        acceptedBytes += chunk.heapBytes() * copying.size();
        run.outbox.changed();
    }

    // A table with a key resumes after a lock wait, a bad row or a fault of the replica. Any other fault may mean that
    // its shape is out of date, so the copy starts over.
    private void failed(TableRevision planned, TableUnavailable fault) {
        TrackedTable table = planned.table();
        schedule.readEnded(table);
        if (planned.isCurrent()) {
            boolean resumes = fault.isRetryable()
                    || fault.isOfOneRow()
                    || run.settings.copies().replica().isPresent();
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
