package io.hivesync.mysql.capture;

import io.hivesync.model.Sequence;
import io.hivesync.model.Stoppage;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.cascade.ForeignKeyCache;
import io.hivesync.mysql.capture.copy.Copier;
import io.hivesync.mysql.capture.copy.RequestHandler;
import io.hivesync.mysql.capture.failover.BinlogGaps;
import io.hivesync.mysql.capture.follow.TableChanges;
import io.hivesync.mysql.capture.follow.TransactionFollower;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.outbox.PartialRowReads;
import io.hivesync.mysql.capture.outbox.SourceClock;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.ColumnComments;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Capture from one stored state for as long as the connections last. Nothing but its deliveries outlives it. */
final class CaptureRun implements AutoCloseable {
    private static final Duration REPAIR_POLL = Duration.ofSeconds(2);

    private final CaptureSettings settings;
    private final CaptureHost host;
    private final TrackedTables tables;
    private final TransactionReader reader;
    private final SourceClock clock;
    private final Outbox outbox;
    private final TransactionFollower follower;
    private final Copier copier;

    private final TableChanges changes;
    private final RequestHandler desk;
    private final BinlogGaps gaps;
    private final SourceServer server;
    private final boolean isFirst;
    private List<Stoppage> stoppages = List.of();
    private long nextHeartbeat = System.nanoTime();
    private long nextRepairPoll = System.nanoTime();

    CaptureRun(
            CaptureSettings settings,
            SourceServer server,
            @Nullable CaptureState stored,
            CaptureHost host,
            Outbox.Receiver receiver)
            throws SQLException, IOException {
        SourceReaders source = SourceReaders.of(server);
        CaptureState start = stored;
        this.isFirst = start == null;
        if (start == null) {
            String name = settings.source().nodes().get(0).toString();
            start = new CaptureState(
                    name,
                    System.currentTimeMillis(),
                    0,
                    0,
                    settings.start().on(server),
                    List.of(),
                    new CaptureState.Notes(
                            source.catalog().databaseCharsets(), Set.of(), Map.of(), List.of(), Set.of()),
                    new CaptureState.EventCount(
                            settings.events().map(EventSettings::firstId).orElse(0L), 0),
                    Landmarks.NONE);
        }
        this.settings = settings;
        this.host = host;
        this.tables = new TrackedTables(
                start.source(),
                ColumnComments.restore(start.tables(), server.connection()),
                source.catalog().tables(),
                settings,
                host);
        ForeignKeyCache foreignKeys = new ForeignKeyCache(source, tables, settings, host);
        this.reader = new TransactionReader(server, start.position(), foreignKeys::isWanted);
        this.clock = new SourceClock(server);
        this.outbox = new Outbox(
                settings,
                start,
                tables,
                reader,
                new PartialRowReads(source, host, settings.batchBytes()),
                clock,
                receiver,
                (state, batches) -> host.link().delivered(new CaptureLink.Status(settings, state, server), batches));
        ChildSearches children = new ChildSearches(foreignKeys, tables, outbox);
        CascadeFollower cascades = new CascadeFollower(foreignKeys, children, tables, outbox);
        this.changes = new TableChanges(source, tables, outbox, host);

        this.follower = new TransactionFollower(source, tables, outbox, changes, cascades, host);
        this.copier = new Copier(settings, source, tables, outbox, reader, children, host);
        this.desk = new RequestHandler(tables, outbox, copier.repairs(), host);
        this.gaps = new BinlogGaps(server, reader, tables, outbox, host);
        this.server = server;
        host.info("Reading the binlog of " + server + " from " + start.position() + ".");
    }

    /** Stores this run's batch numbers before any batch has one. */
    void open() throws SQLException, InterruptedException {
        gaps.open();
        foldNames();
        // Where no copy will tell a table's shape, DDL that comes before its first row needs one to start from.
        if (isFirst && !settings.copiesExistingRows()) {
            for (TrackedTable table : tables.all()) {
                changes.describe(table, reader.boundary());
            }
        }
        clock.advance(reader.boundary());
        tables.all().forEach(table -> tables.rules().applyAgain(table, outbox.lastTransaction()));
        desk.takeFromUser(host.copyWishes());
        changes.serverMayHaveRestarted();
        outbox.flush();
        tables.rules().warnOfIdleExclusions(tables.all());
        // A user's table is checked at once. It or a log may be truncated before its first row event.
        for (TrackedTable table : tables.all()) {
            Target target = tables.rules().of(table.name()).target();
            if (table.generation() == null && !table.wantsCopy() && (target.existing() || target.keepsLog())) {
                changes.adopt(table, reader.boundary());
            }
        }
    }

    // With lower_case_table_names=2, version 1.0.0 stored a table under the catalog's spelling, which no row event has.
    private void foldNames() {
        for (TrackedTable table : List.copyOf(tables.all())) {
            TableName folded = server.fold(table.name());
            if (server.keepsSpelling() && !folded.equals(table.name())) {
                TrackedTable.Life life = table.generation();
                Sequence last = outbox.lastTransaction();
                // No transaction renames it, so its new name must outrank the old one by itself.
                Sequence since = life == null
                        ? last
                        : life.chain.state().naming().since().max(last).plus(1);
                if (!tables.rename(table, folded, since)) {
                    tables.drop(table.name());
                }
                Optional.ofNullable(tables.track(folded)).ifPresent(TrackedTable::loseTrack);
            }
        }
    }

    /** Handles one event or one chunk, and whatever is due. It returns within a heartbeat on an idle server. */
    void step() throws SQLException, IOException, InterruptedException {
        BinlogTransaction transaction = copier.isDue() ? null : reader.read().orElse(null);
        if (transaction != null && follower.applyUncounted(transaction)) {
            reader.finish();
        } else if (transaction != null) {
            copier.before(transaction);
            outbox.beginTransaction(transaction);
            follower.apply(transaction);
            outbox.endTransaction(transaction);
        }
        clock.advance(reader.boundary());
        long now = System.nanoTime();
        if (now - nextRepairPoll >= 0) {
            nextRepairPoll = now + REPAIR_POLL.toNanos();
            gaps.look();
            desk.takeFromSinks();
            stoppages = tables.stoppages();
        }
        if (now - nextHeartbeat >= 0) {
            nextHeartbeat = now + settings.heartbeat().toNanos();

            tables.announceAll();
            outbox.changed();
        }

        desk.takeFromVerification();
        copier.advance();
        outbox.flushIfDue();
    }

    /** The tables that were stopped a few seconds ago at most. */
    List<Stoppage> stoppages() {
        return stoppages;
    }

    /** Whether more is about to be delivered. */
    boolean isBusy() {
        return !reader.isIdle() || copier.isBusy() || outbox.isWaiting();
    }

    @Override
    public void close() throws IOException {
        copier.close();
        reader.close();
    }
}
