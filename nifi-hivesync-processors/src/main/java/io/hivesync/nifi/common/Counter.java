package io.hivesync.nifi.common;

import io.hivesync.model.Batch;
import io.hivesync.model.Tally;
import java.util.OptionalLong;
import org.apache.nifi.processor.ProcessSession;

/**
 * NiFi's counters. No name holds a table's: NiFi's status history keeps every counter once a minute for a day, in its heap. The view
 * of all tables has the counts of each.
 */
public enum Counter {
    BATCHES("Batches"),
    LAG("Lag of batches in milliseconds"),
    COPIES_ASKED_FOR("Copies asked for"),
    REFUSED("FlowFiles refused"),
    VERIFIED("Rows verified"),
    DIFFERENT("Rows found different");

    private final String label;

    Counter(String label) {
        this.label = label;
    }

    /** Takes effect when the session commits. So does the next. */
    public void add(ProcessSession session, long count) {
        add(session, label, count);
    }

    /** Adds to Rows inserted, Rows updated and so on. */
    public static void add(ProcessSession session, Tally tally) {
        for (Tally.Kind kind : Tally.Kind.values()) {
            String label = kind.label(' ');
            add(session, Character.toUpperCase(label.charAt(0)) + label.substring(1), tally.count(kind));
        }
    }

    /** Counts a batch that is passed on now, and returns how old its last look at the source is, if that is known. */
    public static OptionalLong addBatch(ProcessSession session, Batch batch) {
        add(session, batch.tally());
        long sourceTime = batch.coverage().sourceTime();
        if (sourceTime == 0) {
            return OptionalLong.empty();
        }
        // The source's clock may be ahead of this one.
        long lag = Math.max(0, System.currentTimeMillis() - sourceTime);
        BATCHES.add(session, 1);
        LAG.add(session, lag);
        return OptionalLong.of(lag);
    }

    private static void add(ProcessSession session, String name, long count) {
        if (count != 0) {
            session.adjustCounter(name, count, false);
        }
    }
}
