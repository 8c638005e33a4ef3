package io.hivesync.sink;

import io.hivesync.model.Stoppage;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Destination;
import io.hivesync.store.Ledger;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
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
 * Records the status of tables that the sink has refused or keeps failing on, and of those that capture has stopped. They have
 * no progress to record, so this writes by itself. It has a thread of its own, and no round waits for it.
 */
public final class TableReports implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(5);

    /** A stopped table's first batches may still be queued. They give it a row later, which must show the stoppage too. */
    private static final Duration RECHECK = Duration.ofMinutes(2);

    /** Returns what the flow's captures have stopped now. */
    public interface Stoppages {
        List<Stoppage> get() throws IOException;
    }

    private final Ledger ledger;
    private final Stoppages stoppages;
    private final Clock clock;
    private final Queue<StatusEntry> queue = new ConcurrentLinkedQueue<>();
    private final MaintenanceThread thread;
    private final Backoff outage = new Backoff(PAUSE, RECHECK);
    private final Alarm recheck;
    private volatile boolean destinationAnswers;
    private volatile Instant lastWritten = Instant.MIN;
    private List<StatusEntry> unwritten = List.of();
    private @Nullable List<Stoppage> recorded;

    TableReports(Ledger ledger, Stoppages stoppages, Consumer<String> warnings, Clock clock) {
        this.ledger = ledger;
        this.stoppages = stoppages;
        this.clock = clock;
        this.recheck = new Alarm(clock);
        this.thread = new MaintenanceThread(warnings);
        thread.repeat(new Destination.Upkeep(
                "note failed tables in the view of the tables", PAUSE, this::writeUnlessPausing));
    }

    void add(StatusEntry entry) {
        queue.add(entry);
    }

    Instant lastWritten() {
        return lastWritten;
    }

    /** Until a round has ended, the ledger is not searched for stoppages that an earlier run left and that are now cured. */
    void roundEnded() {
        destinationAnswers = true;
    }

    private void writeUnlessPausing() throws StoreException, IOException {
        if (outage.isWaiting(clock.now())) {
            return;
        }
        try {
            write();
            outage.succeeded();
        } catch (StoreException e) {
            outage.failed(clock.now());
            throw e;
        }
    }

    private void write() throws StoreException, IOException {
        unwritten = StatusEntry.newest(
                Stream.concat(unwritten.stream(), Stream.generate(queue::poll).takeWhile(Objects::nonNull)));
        append(unwritten);
        unwritten = List.of();
        List<Stoppage> now = stoppages.get();
        if (recorded == null && now.isEmpty() && !destinationAnswers) {
            return;
        }
        if (!now.equals(recorded) || (!now.stream().allMatch(Stoppage::wasAskedFor) && recheck.isDue())) {
            append(StatusEntries.stops(now, ledger.status()));
            recorded = now;
            recheck.set(RECHECK);
        }
    }

    private void append(List<StatusEntry> entries) throws StoreException {
        if (!entries.isEmpty()) {
            ledger.append(List.of(), entries);
            lastWritten = clock.now();
        }
    }

    void silence() {
        thread.silence();
    }

    @Override
    public void close() {
        thread.close();
    }
}
