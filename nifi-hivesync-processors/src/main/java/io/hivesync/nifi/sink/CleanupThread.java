package io.hivesync.nifi.sink;

import io.hivesync.leftover.Cleanup;
import io.hivesync.leftover.MadeTables;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.model.rules.MaskKey;
import io.hivesync.nifi.common.Coordination;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.sink.MaintenanceThread;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.NodeTypeProvider;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;

/** Runs a sink's {@link Cleanup} beside its rounds, on the primary node. */
public final class CleanupThread implements Cleanup.Host, AutoCloseable {
    public static final PropertyDescriptor RETENTION = Descriptors.property("Set-Aside Retention")
            .description(
                    "How long the housekeeping database keeps dropped columns, dropped shards, and tables that were dropped or"
                            + " replaced, such as 30 days. Empty keeps them for ever. Rows that were kept of your own tables always stay.")
            .addValidator(StandardValidators.createTimePeriodValidator(1, TimeUnit.SECONDS, 36_500, TimeUnit.DAYS))
            .build();

    private final Coordination coordinator;
    private final NodeTypeProvider node;
    private final ComponentLog log;
    private final MaintenanceThread thread = new MaintenanceThread(this::warn);
    private volatile boolean silent;

    public CleanupThread(Coordination coordinator, NodeTypeProvider node, ComponentLog log) {
        this.coordinator = coordinator;
        this.node = node;
        this.log = log;
    }

    public void start(PropertyContext context, MadeTables tables) {
        Optional<Duration> retention = context.getProperty(RETENTION).isSet()
                ? Optional.of(Descriptors.duration(context, RETENTION))
                : Optional.empty();
        thread.repeat(new Cleanup(tables, retention, this, Clock.SYSTEM).upkeep());
    }

    @Override
    public boolean isInCharge() {
        return node.isPrimary() || !isClustered();
    }

    // A node that has lost its cluster may still run, beside the others.
    private boolean isClustered() {
        return node.isClustered() || node.isConfiguredForClustering();
    }

    @Override
    public Optional<MaskKey> maskKey(String fingerprint) {
        return coordinator.captures().stream()
                .flatMap(capture -> capture.status().stream())
                .map(status -> status.settings().rules().maskKey())
                .filter(key -> key.fingerprint().equals(fingerprint))
                .findFirst();
    }

    @Override
    public List<Exclusions> exclusions() throws IOException {
        return List.copyOf(coordinator.exclusions().values());
    }

    @Override
    public void info(String message) {
        log.info(message);
    }

    @Override
    public void warn(String message) {
        if (!silent) {
            log.warn(message);
        }
    }

    /** Gives no more warnings. A stop cuts the running statement short, which is nothing to report. */
    public void silence() {
        silent = true;
    }

    @Override
    public void close() {
        thread.close();
    }
}
