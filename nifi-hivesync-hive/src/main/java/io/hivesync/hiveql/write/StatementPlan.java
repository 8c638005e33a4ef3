package io.hivesync.hiveql.write;

/** How a statement reaches Hive. */
public sealed interface StatementPlan permits RowWrite, Truncation, StatementPlan.Alone {
    /** By itself, with its parameters bound. */
    record Alone(String sql) implements StatementPlan {}
}
