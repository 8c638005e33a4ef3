package io.hivesync.verify;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.hivesync.model.Batch;
import io.hivesync.mysql.capture.state.CaptureLink;
import java.time.ZoneId;
import java.util.function.Consumer;

/** Notes the rows of one table that capture sends while it is open. Beyond a million, it takes ever more others for seen too. */
final class Witness implements AutoCloseable {
    private final BloomFilter<CharSequence> seen = BloomFilter.create(Funnels.unencodedCharsFunnel(), 1_000_000, 1e-4);
    private final CaptureLink link;
    private final Consumer<Batch> watcher;

    Witness(CaptureLink link, Subject subject, ZoneId zone) {
        this.link = link;
        this.watcher = batch -> {
            if (batch.table().equals(subject.life().id())
                    && batch.definition().version() == subject.definition().version()) {
                batch.changes().forEach(change -> seen.put(subject.identityOf(change.row(), zone)));
            }
        };
        link.watch(watcher);
    }

    boolean saw(String identity) {
        return seen.mightContain(identity);
    }

    @Override
    public void close() {
        link.stopWatching(watcher);
    }
}
