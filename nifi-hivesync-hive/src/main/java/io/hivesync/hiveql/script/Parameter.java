package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;
import org.jspecify.annotations.Nullable;

/**
 * The value that is bound to a {@code ?}.
 *
 * @param number the N of {@code hiveql.args.N}
 * @param previous the column's value before an update; null where the event is no update
 */
public record Parameter(int number, Value value, @Nullable Value previous) implements Operand {}
