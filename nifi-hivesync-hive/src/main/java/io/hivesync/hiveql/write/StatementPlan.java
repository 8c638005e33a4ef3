package io.hivesync.hiveql.write;

/** Says how a statement reaches Hive. */
public sealed interface StatementPlan permits RowWrite, Truncation, StatementPlan.Alone {
    /** The statement runs by itself, with its parameters bound. */
    record Alone(String sql) implements StatementPlan {}
}
