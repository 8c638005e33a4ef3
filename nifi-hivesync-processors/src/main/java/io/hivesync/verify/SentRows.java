package io.hivesync.verify;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.mysql.capture.state.CaptureLink;
import java.time.ZoneId;
import java.util.function.Consumer;

/**
 * Remembers which rows of one table capture sends until this is closed. Those rows were being written, so a difference in them proves
 * nothing. It is a Bloom filter: beyond a million rows, more and more other rows count as sent too, and wait for a later run.
 */
final class SentRows implements AutoCloseable {
    private final BloomFilter<CharSequence> sent = BloomFilter.create(Funnels.unencodedCharsFunnel(), 1_000_000, 1e-4);
    private final CaptureLink link;
    private volatile boolean cascaded;
    private volatile boolean emptied;
    private final Consumer<Batch> watcher;

    SentRows(CaptureLink link, VerifiedTable table, ZoneId zone) {
        this.link = link;
        this.watcher = batch -> {
            if (batch.table().equals(table.id())
                    && batch.definition().version() == table.definition().version()) {
                batch.changes().forEach(change -> add(change, table, zone));
                if (!batch.cascades().isEmpty()) {
                    cascaded = true;
                }
            }
        };
        link.watch(watcher);
    }

    private void add(Change change, VerifiedTable table, ZoneId zone) {
        LogEntry entry = change.entry();
        sent.put(table.identityOf(change.row(), zone));
        if (entry != null && entry.kind().clears()) {
            emptied = true;
        } else if (entry != null) {
            sent.put(entry.oldKey());
        }
    }

    boolean contains(String identity) {
        return emptied || sent.mightContain(identity);
    }

    /** Tells whether a cascade has been sent, whose rows only the sink knows. */
    boolean sawCascade() {
        return cascaded;
    }

    @Override
    public void close() {
        link.stopWatching(watcher);
    }
}
