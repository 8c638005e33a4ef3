package io.hivesync.status;

import java.time.Instant;
import java.util.Map;

/**
 * How current the tables of a flow are, as {@code hivesync.tables} shows it.
 *
 * @param tables how many source tables the view lists
 * @param ofAll the source's time up to which each of them has everything, or {@link Instant#MIN} if one has no such time
 * @param byGeneration those times by {@link io.hivesync.model.TableId#key}
 */
public record Currency(long tables, Instant ofAll, Map<String, Instant> byGeneration) {}
