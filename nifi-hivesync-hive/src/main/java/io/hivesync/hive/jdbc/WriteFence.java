package io.hivesync.hive.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Digests;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Keeps the writers of a partitioned table apart, which the locks of Hive 4 do not. A MERGE that waited for its lock takes a new
 * snapshot only if the one before it changed a row. So of two that only insert, neither sees the other's rows.
 *
 * <p>A writer makes a fencing token, which is an external table of one row, and its MERGE reads that row. It then drops all other
 * tokens for the table, and waits for the statements that hold write locks. A statement that gets its lock later finds its token
 * empty, and writes nothing. No lock or snapshot covers an external table, so Hive reads it only when the statement runs.
 *
 * @param database where the tokens are made
 */
public record WriteFence(HiveSession hive, String database) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration LONGEST_TURN = Duration.ofMinutes(10);

    /** Statements that write one table. */
    public interface Write {
        /** Runs them. The function takes a subquery, and gives one that has its rows only during this writer's turn. */
        void run(UnaryOperator<String> fenced) throws StoreException;
    }

    /** Runs a write as the table's only writer. If it throws, the write may have taken effect. */
    public void run(HiveName table, boolean partitioned, Write write) throws StoreException {
        if (!isNeeded(partitioned)) {
            write.run(UnaryOperator.identity());
            return;
        }
        hive.ddl().createDatabaseIfAbsent(database);
        awaitHolder(table);
        HiveName token = new HiveName(database, prefixOf(table)).unique();
        hive.write("CREATE EXTERNAL TABLE " + token.quoted()
                + " STORED AS TEXTFILE TBLPROPERTIES ('external.table.purge'='true') AS SELECT 1 one");
        try {
            revokeAllBut(table, token);
            hive.locks().awaitWriters(table);
            write.run(rows -> PackedRows.forEachRowOf(token, rows));
        } catch (StoreException e) {
            try {
                release(table, token);
            } catch (StoreException cause) {
                // A lost token explains a failed statement. Rows that went to another table must be reported all the
                // same.
                throw e.wrongTable().isPresent() ? e : cause;
            }
            throw e;
        }
        release(table, token);
    }

    private void release(HiveName table, HiveName token) throws StoreException {
        if (!hive.ddl().exists(token)) {
            throw StoreException.retryable("Another writer has just taken its turn at " + table + ".");
        }
        hive.ddl().drop(token);
    }

    /**
     * Stops the MERGEs that have yet to get their lock. It is for a direct writer that holds the table's lock. Such a write always
     * counts as a change, so Hive itself gives those MERGEs a new snapshot, unless its write locks are shared.
     */
    public void revoke(HiveName table, boolean partitioned) throws StoreException {
        if (partitioned && sharesWriteLocks()) {
            hive.ddl().dropAll(database, prefixOf(table));
        }
    }

    /** Returns once each earlier write has ended or can write nothing, so that a DELETE which follows misses none of their rows. */
    public void drain(HiveName table, boolean partitioned) throws StoreException {
        if (isNeeded(partitioned)) {
            awaitHolder(table);
            hive.ddl().dropAll(database, prefixOf(table));
            hive.locks().awaitWriters(table);
        }
    }

    // In a table without partitions, every MERGE counts as a change.
    private boolean isNeeded(boolean partitioned) throws StoreException {
        return partitioned && (hive.dialect().major() > 3 || sharesWriteLocks());
    }

    private boolean sharesWriteLocks() throws StoreException {
        return hive.setting("hive.txn.xlock.write").equalsIgnoreCase("false");
    }

    // Without this wait, two writers could cut each other off for ever. A token that no write follows is a dead
    // writer's.
    private void awaitHolder(HiveName table) throws StoreException {
        Alarm dead = hive.newAlarm().set(PATIENCE);
        Alarm overdue = hive.newAlarm().set(LONGEST_TURN);
        while (!tokensOf(table).isEmpty() && !dead.isDue() && !overdue.isDue()) {
            if (hive.locks().awaitWriters(table)) {
                dead.set(PATIENCE);
            }
            Uninterruptibles.sleepUninterruptibly(TableLocks.POLL);
        }
    }

    private void revokeAllBut(HiveName table, HiveName kept) throws StoreException {
        for (HiveName token : tokensOf(table)) {
            if (!token.equals(kept)) {
                hive.ddl().drop(token);
            }
        }
    }

    private List<HiveName> tokensOf(HiveName table) throws StoreException {
        return hive.ddl().tablesStartingWith(database, prefixOf(table));
    }

    private static String prefixOf(HiveName table) {
        return "fence_" + Digests.hex(table.toString(), 16);
    }
}
