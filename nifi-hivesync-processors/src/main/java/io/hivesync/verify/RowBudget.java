package io.hivesync.verify;

/** Counts how many more of the source's rows a run may compare. */
final class RowBudget {
    /** Each table counts as at least this many rows, because even a small one costs Hive a query. */
    static final long PER_TABLE = 50_000;

    private final long whole;
    private long left;

    RowBudget(long rows) {
        whole = rows;
        left = rows;
    }

    long whole() {
        return whole;
    }

    long left() {
        return left;
    }

    void spend(long rows) {
        left -= Math.min(left, rows);
    }
}
