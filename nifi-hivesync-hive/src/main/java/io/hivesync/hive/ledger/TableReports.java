package io.hivesync.hive.ledger;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.Coverage;
import io.hivesync.model.Naming;
import io.hivesync.model.Stoppage;
import io.hivesync.model.TableId;
import io.hivesync.sink.MaintenanceThread;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the view of the tables that a sink has refused or keeps failing on, or that capture has stopped. None has progress to record, so this writes
 * by itself, on a thread of its own, and no round waits for it.
 */
public final class TableReports implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(5);
    // A stopped table's first batches may still be queued, and then give it a row that must show the stoppage too.
    private static final Duration RECHECK = Duration.ofMinutes(2);

    /** What the flow's captures have stopped now. */
    public interface Stoppages {
        List<Stoppage> get() throws IOException;
    }

    private final HiveSession hive;
    private final ProgressTable progress;
    private final Stoppages stoppages;
    private final Queue<StatusEntry> refusals = new ConcurrentLinkedQueue<>();
    private final MaintenanceThread chores;
    private final Backoff outage = new Backoff(PAUSE, RECHECK);
    private volatile boolean hiveAnswers;
    private volatile Instant lastWritten = Instant.MIN;
    private List<StatusEntry> unwritten = List.of();
    private @Nullable List<Stoppage> told;
    private Instant nextCheck = Instant.MIN;

    /** Takes a session that it cancels when it is closed. */
    public TableReports(HiveSession hive, String housekeeping, String flow, Stoppages stoppages, Consumer<String> log) {
        this.hive = hive;
        this.progress = new ProgressTable(hive, housekeeping, flow);
        this.stoppages = stoppages;
        this.chores = new MaintenanceThread(warning -> {
            if (!hive.isCancelled()) {
                log.accept(warning);
            }
        });
        chores.nowAndEvery(PAUSE, "note failed tables in " + housekeeping + ".tables", this::writeUnlessPausing);
    }

    public void refused(TableId life, Naming naming, Coverage batch, String reason) {
        refusals.add(StatusEntries.refused(life, naming, batch, reason));
    }

    /** When Hive last took a report. */
    public Instant lastWritten() {
        return lastWritten;
    }

    /** Until a round has ended, Hive is not asked whether an earlier run has left stoppages that are cured. */
    public void roundEnded() {
        hiveAnswers = true;
    }

    private void writeUnlessPausing() throws StoreException, IOException {
        if (outage.isWaiting(Instant.now())) {
            return;
        }
        try {
            write();
            outage.succeeded();
        } catch (StoreException e) {
            outage.failed(Instant.now());
            throw e;
        }
    }

    private void write() throws StoreException, IOException {
        unwritten = StatusEntry.holding(Stream.concat(
                unwritten.stream(), Stream.generate(refusals::poll).takeWhile(Objects::nonNull)));
        append(unwritten);
        unwritten = List.of();
        List<Stoppage> now = stoppages.get();
        if (told == null && now.isEmpty() && !hiveAnswers) {
            return;
        }
        if (!now.equals(told)
                || (!now.stream().allMatch(Stoppage::wasAskedFor)
                        && Instant.now().isAfter(nextCheck))) {
            append(StatusEntries.stops(now, progress.exists() ? progress.facts() : List.of()));
            told = now;
            nextCheck = Instant.now().plus(RECHECK);
        }
    }

    private void append(List<StatusEntry> facts) throws StoreException {
        if (!facts.isEmpty()) {
            progress.createIfAbsent();
            progress.append(new ProgressTable.Entry(List.of(), facts), hive.longestLiteral());
            lastWritten = Instant.now();
        }
    }

    @Override
    public void close() {
        Daemons.start("report stop", hive::cancel);
        chores.close();
    }
}
