package io.hivesync.lake.table;

import java.util.concurrent.CancellationException;

/** What the reads of one sink or reader share: a cache, and the switch that stops them. */
public final class LakeScans {
    private final FileCache cache;
    private volatile boolean cancelled;

    public LakeScans(FileCache cache) {
        this.cache = cache;
    }

    public FileCache cache() {
        return cache;
    }

    /** Makes the reads that are running fail, and all later ones. */
    public void cancel() {
        cancelled = true;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void requireRunning() {
        if (cancelled) {
            throw new CancellationException("The processor was stopped");
        }
    }
}
