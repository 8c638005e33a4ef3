package io.hivesync.hive.jdbc;

import com.google.common.collect.ImmutableMap;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * Makes queries of a table fail while it is renamed. Hive compiles a query before it takes the lock, so one that meets a rename
 * would otherwise find the folder gone, and answer that there are no rows.
 */
public record TableClosure(HiveSession hive) {
    private static final String REASON = "hivesync_is_replacing_this_table";

    // A job parses the first, and a query of partitions the second. The size keeps a query from running without a job.
    private static final Map<String, String> CLOSED = ImmutableMap.of(
            "skip.header.line.count", REASON, "partition_columns.types", REASON, "totalSize", Long.toString(1L << 50));

    private static final Duration WAIT_WHILE_CLOSED = Duration.ofSeconds(10);

    /** Returns the names of the properties that it sets. */
    public static Set<String> properties() {
        return CLOSED.keySet();
    }

    public static boolean isClosed(Map<String, String> properties) {
        return properties.containsValue(REASON);
    }

    /** Renames a table that people query. A query that meets the rename fails. */
    public void rename(HiveName from, HiveName to) throws StoreException {
        TableLocks locks = hive.locks();
        locks.awaitEarlier(to);
        locks.awaitEarlier(from);
        try {
            hive.ddl().setProperties(from, CLOSED);
            locks.awaitCompiling();
            locks.awaitEarlier(from, WAIT_WHILE_CLOSED);
            new TableRename(hive, TableMeans.through(hive), from, to).run(true);
        } catch (StoreException e) {
            if (hive.ddl().exists(from)) {
                open(from);
            }
            throw e;
        }
        // The locks of statements that queued behind the rename have moved with the table. Those still go by its old
        // name.
        locks.awaitEarlier(to);
        open(to);
    }

    /** Lets queries read the table again. */
    public void open(HiveName table) throws StoreException {
        hive.alterBesideReaders(
                table,
                "ALTER TABLE " + table.quoted() + " UNSET TBLPROPERTIES IF EXISTS ("
                        + HiveQl.list(CLOSED.keySet(), HiveQl::literal) + ")");
    }
}
