package io.hivesync.hive;

import io.hivesync.hive.log.ClosedPartition;
import io.hivesync.hive.log.HiveLogStore;
import io.hivesync.order.LogApplier;
import io.hivesync.sink.LogSettings;
import io.hivesync.store.LogId;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The part of a {@link HiveSink} that writes change logs and commits their partitions. */
final class LogSink {
    private final HiveLogStore store;
    private final LogApplier applier;
    private final LogSettings settings;
    private final Consumer<String> warnings;
    private final Map<LogId, Backoff> troubled = new HashMap<>();

    LogSink(HiveLogStore store, LogApplier applier, LogSettings settings, Consumer<String> warnings) {
        this.store = store;
        this.applier = applier;
        this.settings = settings;
        this.warnings = warnings;
    }

    HiveLogStore store() {
        return store;
    }

    LogApplier applier() {
        return applier;
    }

    /** As {@link HiveSink#commitPartitions}. One that cannot be committed stays open, and holds up only the later ones of its log. */
    Set<OpenPartitions.Partition> commit(Consumer<ClosedPartition> announcer) throws StoreException {
        Set<OpenPartitions.Partition> done = new HashSet<>();
        for (Map.Entry<OpenPartitions.Partition, LogId> closed :
                applier.closed(settings.commitDelay()).entrySet()) {
            LogId log = closed.getValue();
            if (troubled.containsKey(log) && troubled.get(log).isWaiting(Instant.now())) {
                continue;
            }
            try {
                store.commit(log, closed.getKey()).ifPresent(announcer);
                done.add(closed.getKey());
                troubled.remove(log);
            } catch (StoreException e) {
                troubled.computeIfAbsent(log, any -> Backoff.ofWrites()).failed(Instant.now());
                warnings.accept("Cannot commit the partition of " + log.target().table() + " that ends at "
                        + closed.getKey().end() + ", which will be tried again: " + e.getMessage());
            }
        }
        return done;
    }
}
