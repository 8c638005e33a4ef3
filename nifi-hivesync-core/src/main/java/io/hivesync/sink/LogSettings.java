package io.hivesync.sink;

import io.hivesync.store.LogScope;
import io.hivesync.store.OpenPartitions;
import java.time.Duration;

/**
 * What a sink writes to change logs, and when it announces their partitions.
 *
 * @param commitDelay how far the source's time must be past a partition's end
 */
public record LogSettings(LogScope scope, Duration commitDelay, OpenPartitions open) {}
