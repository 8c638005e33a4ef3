package io.hivesync.hiveql.write;

/** How a statement reaches Hive. */
public sealed interface Plan permits RowWrite, Truncation, Plan.Alone {
    /** By itself, with its parameters bound. */
    record Alone(String sql) implements Plan {}
}
