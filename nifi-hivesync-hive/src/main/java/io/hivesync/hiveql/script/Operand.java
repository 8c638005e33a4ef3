package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;

/** What a statement gives for one column. */
public sealed interface Operand permits Parameter, Operand.Literal, Operand.Expression {
    /** A plain literal, whose meaning to Hive is beyond doubt. */
    record Literal(Value value) implements Operand {}

    /** Anything that only Hive can work out. */
    record Expression() implements Operand {}
}
