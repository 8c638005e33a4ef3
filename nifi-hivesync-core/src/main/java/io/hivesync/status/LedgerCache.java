package io.hivesync.status;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.LogScope;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers a reader's questions from the ledger, and reads that no more often than it must. Any thread may call it. */
public final class LedgerCache {
    private static final Duration FRESH = Duration.ofMillis(200);

    private final Ledger ledger;
    private final Alarm stale;
    private final Map<TableId, Progress> progress = new HashMap<>();
    private @Nullable ListMultimap<String, StatusEntry> status;

    public LedgerCache(Ledger ledger, Clock clock) {
        this.ledger = ledger;
        this.stale = new Alarm(clock);
    }

    /** For a change log, it goes by the one with the usual suffix, and fails for good if the sinks have only others. */
    public synchronized boolean hasApplied(TableId generation, long batch) throws StoreException {
        TableId stored = generation.target().keepsLog() ? LogScope.USUAL.idOf(generation) : generation;
        if (!hasSeenApplied(stored, batch) && stale.isDue()) {
            load();
        }
        if (generation.target().keepsLog()
                && !progress.containsKey(stored)
                && progress.keySet().stream()
                        .anyMatch(other ->
                                other.target().keepsLog() && other.key().equals(stored.key()))) {
            throw StoreException.permanent("Its change log has another suffix than " + LogScope.USUAL.suffix() + ".");
        }
        return hasSeenApplied(stored, batch);
    }

    private boolean hasSeenApplied(TableId generation, long batch) {
        Progress known = progress.get(generation);
        return known != null && known.watermark().number() >= batch;
    }

    /** Reads the ledger, and returns every name that the generation has had. */
    public synchronized List<Naming> namesOf(TableId generation) throws StoreException {
        load();
        return progress.getOrDefault(generation, Progress.none(generation)).names();
    }

    private void load() throws StoreException {
        ledger.progress().forEach(one -> progress.merge(one.table(), one, Progress::combine));
        stale.set(FRESH);
    }

    public synchronized List<StatusEntry> status(TableId generation) throws StoreException {
        if (status == null) {
            status = Multimaps.index(ledger.status(), StatusEntry::generation);
        }
        return status.get(generation.key());
    }
}
