package io.hivesync.mysql.capture.outbox;

import io.hivesync.model.Batch;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.BinlogTransaction;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.Checkpoint;
import io.hivesync.mysql.capture.state.CheckpointSchedule;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Decides when waiting changes go out. All tables go out together, so that one stored state describes them all, and
 * memory is bounded by one budget however many tables there are.
 */
public final class Outbox {
    /** Hands a delivery over, and blocks while the processor is behind. */
    public interface Receiver {
        void accept(Delivery delivery) throws InterruptedException;
    }

    // Each run starts far above the last, past any batch that went out without its state.
    private static final long NUMBERS_PER_RUN = 1L << 32;

    // Else a thousand busy tables would fill a NiFi queue with tiny FlowFiles in a second.
    private static final Duration PAUSE_PER_BATCH = Duration.ofMillis(5);

    private static final int SHARE_OF_CASCADES = 8;

    private final CaptureSettings settings;
    private final CaptureState start;
    private final TrackedTables tables;
    private final TransactionReader reader;
    private final Receiver receiver;
    private final CheckpointSchedule checkpoints;
    private final CaptureState.Notes notes;
    private final CascadeLookups lookups;
    private final BiConsumer<CaptureState, List<Batch>> watcher;
    private final PartialRowReads rereads;
    private final EventOutbox journal;
    private final SourceClock clock;

    private String unfinished;
    private long number;
    private long transaction;
    private long commitTime;
    private long waitingBytes;
    private boolean changed;
    private boolean splitTransaction;
    private long changedAt;
    private long quietUntil = System.nanoTime();
    private FilePosition storedBoundary;

    public Outbox(
            CaptureSettings settings,
            CaptureState start,
            TrackedTables tables,
            TransactionReader reader,
            PartialRowReads rereads,
            SourceClock clock,
            Receiver receiver,
            BiConsumer<CaptureState, List<Batch>> watcher) {
        this.watcher = watcher;
        this.settings = settings;
        this.start = start;
        this.tables = tables;
        this.reader = reader;
        this.receiver = receiver;
        this.rereads = rereads;
        this.checkpoints = new CheckpointSchedule(settings.stateBytes());
        this.clock = clock;
        this.notes = start.notes().copy(List.of());
        this.lookups = new CascadeLookups(
                start.notes().cascades(),
                new Sequence(start.epoch(), start.transaction() + 2, 0),
                settings.stateBytes() / SHARE_OF_CASCADES);
        this.journal = new EventOutbox(settings.events().orElse(null), start.events());
        this.number = (start.batch() / NUMBERS_PER_RUN + 1) * NUMBERS_PER_RUN;
        this.transaction = start.transaction();
        this.unfinished = start.landmarks().unfinished();
        this.storedBoundary = reader.boundary();
    }

    public long lastNumber() {
        return number;
    }

    /** The sequence of the last transaction that was read to its end. */
    public Sequence lastTransaction() {
        return new Sequence(start.epoch(), transaction, 0);
    }

    public Sequence nextTransaction() {
        return new Sequence(start.epoch(), transaction + 1, 0);
    }

    /** That of the transaction being read, in epoch milliseconds. */
    public long commitTime() {
        return commitTime;
    }

    private Landmarks landmarks() {
        Landmarks now = reader.landmarks();
        return unfinished.isEmpty() ? now : new Landmarks(now.file(), now.began(), unfinished);
    }

    /**
     * Gives up the number of a transaction that went out in part, if another comes first on this server. It goes out whole
     * when its turn comes, so the tables that got some of it are copied again.
     */
    private void passUnfinished() {
        if (!unfinished.isEmpty() && !unfinished.equals(reader.landmarks().unfinished())) {
            for (TrackedTable table : tables.all()) {
                TrackedTable.Life life = table.generation();
                if (life != null && life.chain.state().last().isAfter(nextTransaction())) {
                    table.wantCopy();
                }
            }
            transaction++;
            journal.commit();
        }
        unfinished = "";
    }

    public void beginTransaction(BinlogTransaction next) {
        passUnfinished();
        commitTime = next.epochMillis();
        journal.begin(nextTransaction(), next.epochMillis(), reader::position);
    }

    /** Moves the position past a transaction, all of which has been added. */
    public void endTransaction(BinlogTransaction ended) throws SQLException, IOException, InterruptedException {
        journal.commit();
        reader.finish();
        transaction++;
        clock.passed(ended);
        changed();
        // The processor may be holding a FlowFile open for the rest of it.
        if (splitTransaction) {
            flush();
        }
    }

    public Position position() {
        return reader.position();
    }

    public EventOutbox journal() {
        return journal;
    }

    /** What is put in these is stored with the position. */
    public CaptureState.Notes notes() {
        return notes;
    }

    public CascadeLookups lookups() {
        return lookups;
    }

    /** As {@link PartialRowReads#add}. */
    public long reread(TrackedTable table, Row part, String condition) {
        return rereads.add(table, part, condition);
    }

    public boolean awaitsRereads() {
        return !rereads.isEmpty();
    }

    /** Notes that there is something to send or to store. */
    public void changed() {
        if (!changed) {
            changed = true;
            changedAt = System.nanoTime();
        }
    }

    public boolean isWaiting() {
        return changed;
    }

    public void added(long heapBytes) throws SQLException, InterruptedException {
        changed();
        waitingBytes += heapBytes;
        if (waitingBytes >= settings.batchBytes()) {
            send();
        }
    }

    public void flushIfDue() throws SQLException, InterruptedException {
        if (!changed && !reader.boundary().equals(storedBoundary)) {
            changed();
        }
        long now = System.nanoTime();
        boolean wanted = changed ? now - changedAt >= settings.latency().toNanos() : checkpoints.isOverdue();
        if (wanted && now - quietUntil >= 0) {
            send();
        }
    }

    /** Delivers what waits, and has the state stored with it. */
    public void flush() throws SQLException, InterruptedException {
        deliver(checkpoints::stored);
    }

    /** Delivers what waits. A large state may be stored later, but never that of events, which no sink tells from their repeats. */
    public void send() throws SQLException, InterruptedException {
        deliver(journal.isOn() ? checkpoints::stored : checkpoints::storedIfDue);
    }

    private void deliver(Function<CaptureState, Checkpoint> checkpoint) throws SQLException, InterruptedException {
        if (awaitsRereads()) {
            rereads.complete(reader.boundary(), reader.positionAfter(), journal);
        }
        number++;
        List<Batch> batches = tables.drain(number, clock.reached());
        Delivery.Events events = journal.drain();
        splitTransaction = events.continued();
        CaptureState state = new CaptureState(
                start.source(),
                start.epoch(),
                transaction,
                number,
                reader.position(),
                tables.state(),
                notes.copy(lookups.state()),
                journal.count(),
                landmarks());
        waitingBytes = 0;
        changed = false;
        storedBoundary = reader.boundary();
        List<Batch> sent = journal.isOn() ? List.of() : batches;
        quietUntil = System.nanoTime()
                + PAUSE_PER_BATCH.toNanos()
                        * sent.stream()
                                .filter(batch -> !batch.changes().isEmpty())
                                .count();
        receiver.accept(new Delivery(sent, events, checkpoint.apply(state)));
        watcher.accept(state, sent);
    }
}
