package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;

/** The value that a statement gives for one column. */
public sealed interface Operand permits Parameter, Operand.Literal, Operand.Expression {
    /** A plain literal, whose meaning to Hive is beyond doubt. */
    record Literal(Value value) implements Operand {}

    /** An expression that only Hive can evaluate. */
    record Expression() implements Operand {}
}
