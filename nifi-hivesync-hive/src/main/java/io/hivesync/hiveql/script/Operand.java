package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;
import org.jspecify.annotations.Nullable;

/** The value that a statement gives for one column. */
public sealed interface Operand {
    /** A plain literal, whose meaning to Hive is beyond doubt. */
    record Literal(Value value) implements Operand {}

    /** An expression that only Hive can evaluate. */
    record Expression() implements Operand {}

    /**
     * The value that is bound to a {@code ?}.
     *
     * @param number the N of {@code hiveql.args.N}
     * @param previous the column's value before an update; null where the event is no update
     */
    record Parameter(int number, Value value, @Nullable Value previous) implements Operand {}
}
