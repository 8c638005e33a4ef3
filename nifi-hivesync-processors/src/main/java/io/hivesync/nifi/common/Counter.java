package io.hivesync.nifi.common;

import io.hivesync.model.Batch;
import io.hivesync.model.RowCounts;
import io.hivesync.util.Clock;
import java.util.OptionalLong;
import org.apache.nifi.processor.ProcessSession;

/**
 * The counters that the processors show in NiFi. None is named after a table, because NiFi's status history keeps every counter once
 * a minute for a day in its heap. The view {@code tables} has the counts of each table.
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

    /** The count takes effect when the session commits. */
    public void add(ProcessSession session, long count) {
        add(session, label, count);
    }

    /** Adds to Rows inserted, Rows updated and so on. */
    public static void add(ProcessSession session, RowCounts tally) {
        for (RowCounts.Kind kind : RowCounts.Kind.values()) {
            String label = kind.label(' ');
            add(session, Character.toUpperCase(label.charAt(0)) + label.substring(1), tally.count(kind));
        }
    }

    /** Counts a batch that is passed on now. Returns how many milliseconds it is behind the source, if that is known. */
    public static OptionalLong addBatch(ProcessSession session, Batch batch) {
        add(session, batch.tally());
        long sourceTime = batch.coverage().sourceTime();
        if (sourceTime == 0) {
            return OptionalLong.empty();
        }
        // The source's clock may be ahead of this one.
        long lag = Math.max(0, Clock.SYSTEM.now().toEpochMilli() - sourceTime);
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
