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
import io.hivesync.mysql.capture.follow.MergeTables;
import io.hivesync.mysql.capture.follow.RowFollower;
import io.hivesync.mysql.capture.follow.SchemaFollower;
import io.hivesync.mysql.capture.follow.TableChanges;
import io.hivesync.mysql.capture.follow.TransactionFollower;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.EventOutbox;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.outbox.PartialRowReads;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.ColumnComments;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Captures from one stored state for as long as the connections last. Nothing but its deliveries outlives it. */
final class CaptureRun implements AutoCloseable {
    private static final Duration REQUEST_POLL = Duration.ofSeconds(2);
    /** Unfinished cascades may take one part in this many of Max State Size. */
    private static final int SHARE_OF_CASCADES = 8;

    /** Takes each delivery, and blocks while the processor is behind. */
    interface Deliveries {
        void accept(Delivery delivery) throws InterruptedException;
    }

    private final CaptureSettings settings;
    private final SourceServer server;
    private final boolean isFirst;
    private final TrackedTables tables;
    private final TransactionReader reader;
    private final BinlogCursor cursor;
    private final CaptureState.Notes notes;
    private final Outbox outbox;
    private final TableChanges changes;
    private final TransactionFollower follower;
    private final Copier copier;
    private final RequestHandler requests;
    private final BinlogGaps gaps;
    private final Alarm nextHeartbeat;
    private final Alarm nextRequestPoll;
    private List<Stoppage> stoppages = List.of();

    CaptureRun(
            CaptureSettings settings,
            SourceServer server,
            @Nullable CaptureState stored,
            CaptureHost host,
            Deliveries deliveries)
            throws SQLException, IOException {
        SourceReaders source = SourceReaders.of(server);
        Clock clock = host.clock();
        CaptureState start = stored == null ? firstState(settings, source, clock) : stored;
        this.settings = settings;
        this.server = server;
        this.isFirst = stored == null;
        List<CaptureState.Table> known = ColumnComments.restore(start.tables(), server.connection());
        this.tables =
                new TrackedTables(start.source(), known, source.catalog().tables(), source.charsets(), settings, host);
        ForeignKeyCache foreignKeys =
                new ForeignKeyCache(source, tables, host.link().mirrors().isPresent());
        this.reader = new TransactionReader(server, start.position(), foreignKeys::isWanted);
        this.cursor = new BinlogCursor(server, reader, start, clock);
        this.notes = start.notes().copy(List.of());
        CascadeLookups lookups = new CascadeLookups(
                start.notes().cascades(),
                new Sequence(start.epoch(), start.transaction() + 2, 0),
                settings.stateBytes() / SHARE_OF_CASCADES);
        EventOutbox events = new EventOutbox(settings.events().orElse(null), start.events(), clock);
        PartialRowReads partialRows = new PartialRowReads(source, tables, host, settings.batchBytes());
        LongFunction<CaptureState> stateAfterBatch = batch -> new CaptureState(
                start.source(),
                start.epoch(),
                cursor.lastTransaction().transaction(),
                batch,
                cursor.position(),
                tables.stored(),
                notes.copy(lookups.state()),
                events.count(),
                cursor.landmarks());
        Outbox.Receiver receiver = (delivery, state) -> {
            deliveries.accept(delivery);
            host.link().delivered(new CaptureLink.Status(settings, state, server), delivery.batches());
        };
        this.outbox = new Outbox(
                settings, start.batch(), tables, cursor, events, partialRows, stateAfterBatch, receiver, clock);
        ChildSearches children = new ChildSearches(foreignKeys, tables, cursor, lookups);
        CascadeFollower cascades = new CascadeFollower(foreignKeys, children, tables, cursor, lookups);
        MergeTables merges = new MergeTables(source, tables, cursor);
        this.changes = new TableChanges(source, tables, cursor, outbox, host);
        RowFollower rows =
                new RowFollower(server, tables, cursor, outbox, events, partialRows, cascades, merges, changes, host);
        SchemaFollower schema = new SchemaFollower(
                source, tables, cursor, outbox, events, partialRows, notes, cascades, merges, changes);
        this.follower =
                new TransactionFollower(server, tables, cursor, outbox, events, notes.prepared(), schema, rows, host);
        this.copier = new Copier(settings, source, tables, cursor, outbox, events, lookups, children, host);
        this.requests = copier.requests();
        this.gaps = new BinlogGaps(server, reader, tables, outbox, host);
        this.nextHeartbeat = new Alarm(clock);
        this.nextRequestPoll = new Alarm(clock);
        host.info("Reading the binlog of " + server + " from " + start.position() + ".");
    }

    private static CaptureState firstState(CaptureSettings settings, SourceReaders source, Clock clock)
            throws SQLException, IOException {
        return new CaptureState(
                settings.source().nodes().get(0).toString(),
                clock.now().toEpochMilli(),
                0,
                0,
                settings.start().on(source.server()),
                List.of(),
                CaptureState.Notes.of(source.catalog().databaseCharsets(), Set.of()),
                new CaptureState.EventCount(
                        settings.events().map(EventSettings::firstId).orElse(0L), 0),
                Landmarks.NONE);
    }

    /** Brings the tables up to date with the settings, and stores this run's batch numbers before any batch has one. */
    void open() throws SQLException, InterruptedException {
        gaps.open();
        foldNames();
        // Without a copy, nothing else gives a table the shape to which DDL before its first row must be applied.
        if (isFirst && !settings.copiesExistingRows()) {
            for (TrackedTable table : tables.all()) {
                changes.describe(table, cursor.boundary());
            }
        }
        cursor.advanceSourceTime();
        tables.all().forEach(table -> tables.rules().applyAgain(table, cursor.lastTransaction()));
        changes.serverMayHaveRestarted();
        requests.takeFromUser(notes.copiedAgain());
        outbox.flush();
        tables.rules().warnOfIdleExclusions(tables.names());
        // An existing Hive table or a change log starts at once, because a TRUNCATE may come before its first row
        // event.
        for (TrackedTable table : tables.all()) {
            Target target = tables.rules().of(table.name()).target();
            if (table.generation() == null && !table.wantsCopy() && (target.existing() || target.keepsLog())) {
                changes.adopt(table, cursor.boundary());
            }
        }
    }

    // With lower_case_table_names=2, version 1.0.0 stored a table under the catalog's spelling, which no row event has.
    private void foldNames() {
        for (TrackedTable table : List.copyOf(tables.all())) {
            TableName folded = server.fold(table.name());
            if (server.keepsSpelling() && !folded.equals(table.name())) {
                Sequence last = cursor.lastTransaction();
                // No transaction renames the table, so its new name needs a sequence above that of the old one.
                Sequence since = table.generation() == null
                        ? last
                        : table.chain().state().naming().since().max(last).plus(1);
                if (!tables.rename(table, folded, since)) {
                    tables.drop(table.name());
                }
                Optional.ofNullable(tables.track(folded)).ifPresent(TrackedTable::loseTrack);
            }
        }
    }

    /**
     * Handles one event or one chunk, and whatever is due. On an idle server it returns with the next heartbeat event.
     */
    void step() throws SQLException, IOException, InterruptedException {
        BinlogTransaction transaction = copier.isDue() ? null : reader.read().orElse(null);
        if (transaction != null && follower.applyUncounted(transaction)) {
            reader.finish();
        } else if (transaction != null) {
            copier.before(transaction);
            follower.apply(transaction);
        }
        cursor.advanceSourceTime();
        if (nextRequestPoll.every(REQUEST_POLL)) {
            gaps.look();
            requests.takeFromSinks();
            stoppages = tables.stoppages();
        }
        if (nextHeartbeat.every(settings.heartbeat())) {
            tables.announceAll();
            outbox.changed();
        }
        requests.takeFromVerification();
        copier.advance();
        outbox.sendIfDue();
    }

    /** Returns the tables that were stopped when capture last looked, a few seconds ago at most. */
    List<Stoppage> stoppages() {
        return stoppages;
    }

    /** Tells whether another delivery is about to come. */
    boolean isBusy() {
        return !reader.isIdle() || copier.isBusy() || outbox.isWaiting();
    }

    @Override
    public void close() throws IOException {
        copier.close();
        reader.close();
    }
}
