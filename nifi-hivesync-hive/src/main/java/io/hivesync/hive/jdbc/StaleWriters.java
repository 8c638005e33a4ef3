package io.hivesync.hive.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Waits for statements that were compiled before a change to a table and have queued for its lock. If such a statement gathers
 * statistics, as Hive's compactor does after each compaction, it stores the definition that it saw over whichever table has the
 * name by then.
 */
public final class StaleWriters {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(300);
    // These are positions in a row of SHOW LOCKS.
    private static final int ID = 0;
    private static final int TABLE = 2;

    private StaleWriters() {}

    /**
     * Returns once all statements that now hold or await a lock on this name have ended. Readers count too, because a statement
     * that gathers statistics takes only a read lock.
     */
    public static void await(HiveSession hive, HiveName name) throws StoreException {
        Alarm deadline = hive.newAlarm().set(LONGEST_WAIT);
        for (Set<String> earlier = locks(hive, name); !earlier.isEmpty(); earlier.retainAll(locks(hive, name))) {
            if (deadline.isDue()) {
                throw StoreException.retryable("Another statement holds a lock on " + name + ". SHOW LOCKS names it.");
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    private static Set<String> locks(HiveSession hive, HiveName name) throws StoreException {
        return hive.query("SHOW LOCKS DATABASE " + HiveQl.identifier(name.database())).stream()
                .filter(lock -> lock.size() > TABLE && lock.get(TABLE).equals(name.table()))
                .map(lock -> lock.get(ID))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
