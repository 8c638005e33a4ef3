package io.hivesync.sink;

import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The tables whose last round failed, each of which pauses for longer and longer. */
public final class TableBackoffs {
    // One or two failures are usual when two nodes meet at a table.
    private static final int TRIES_WORTH_SHOWING = 3;

    private static final class Trouble {
        final Instant since;
        final Backoff pause = Backoff.ofWrites();
        int tries;
        Instant lastTry;
        /** For how long it has failed for no clear reason, while Hive was seen to take other writes. */
        Duration unexplained = Duration.ZERO;

        Trouble(Instant since) {
            this.since = since;
            this.lastTry = since;
        }
    }

    private final Duration patience;
    private final Map<TableId, Trouble> byTable = new HashMap<>();
    private Instant lastSuccess = Instant.MIN;
    private Instant lastReport = Instant.MIN;

    public TableBackoffs(Duration patience) {
        this.patience = patience;
    }

    /** Takes the fates of a round that began at this time. */
    public void note(Set<TableId> tables, Map<TableId, StoreException> failures, Instant start) {
        for (TableId table : tables) {
            StoreException fault = failures.get(table);
            if (fault == null) {
                byTable.remove(table);
                lastSuccess = start;
            } else if (fault.kind() != StoreException.Kind.UNFINISHED) {
                Trouble trouble = byTable.computeIfAbsent(table, any -> new Trouble(start));
                if (fault.kind() == StoreException.Kind.UNCLEAR && lastReport.isAfter(trouble.lastTry)) {
                    trouble.unexplained = trouble.unexplained.plus(Duration.between(trouble.lastTry, start));
                }
                trouble.tries++;
                trouble.lastTry = start;
                trouble.pause.failed(Instant.now());
            }
        }
    }

    /** Takes the last time at which Hive stored a table's status, which shows that it was not out of order as a whole. */
    public void hiveTookReport(Instant time) {
        lastReport = time;
    }

    /** Whether it has failed often enough to show as failed. */
    public boolean persists(TableId table) {
        Trouble trouble = byTable.get(table);
        return trouble != null && trouble.tries >= TRIES_WORTH_SHOWING;
    }

    /** Whether its unclear fault has lasted so long that another try is useless. An outage of Hive does not count towards that. */
    public boolean isHopeless(TableId table) {
        Trouble trouble = byTable.get(table);
        return trouble != null && trouble.unexplained.compareTo(patience) > 0;
    }

    public boolean isPausing(TableId table) {
        Trouble trouble = byTable.get(table);
        return trouble != null && trouble.pause.isWaiting(Instant.now());
    }

    /** Whether it has failed for long, while Hive took other tables. */
    public boolean isStuck(TableId table) {
        Trouble trouble = byTable.get(table);
        return trouble != null
                && !lastSuccess.isBefore(trouble.since)
                && Instant.now().isAfter(trouble.since.plus(patience));
    }
}
