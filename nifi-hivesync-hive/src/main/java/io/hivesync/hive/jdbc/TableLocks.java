package io.hivesync.hive.jdbc;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Waits for other statements by watching their locks. It asks for no lock itself, since every later query would queue behind a
 * request that waits.
 */
public final class TableLocks {
    static final Duration POLL = Duration.ofMillis(300);
    static final Duration LONG_WAIT = Duration.ofMinutes(1);
    private static final int MOST_REMEMBERED = 1_000;
    private static final Duration WAIT_FOR_COMPILING = Duration.ofSeconds(5);

    /** A row of SHOW LOCKS. */
    record Lock(String id, String table, boolean granted, String type, String transaction, String holder) {
        static Lock of(List<String> row) {
            IntFunction<String> field = place -> Iterables.get(row, place, "");
            return new Lock(
                    field.apply(0),
                    field.apply(2),
                    !field.apply(4).equals("WAITING"),
                    field.apply(6),
                    field.apply(7),
                    field.apply(10) + " on " + field.apply(11) + " (" + field.apply(12) + ")");
        }

        /** Returns the part of the id that all locks of one statement share. */
        String request() {
            return id.replaceFirst("\\..*", "");
        }

        boolean writes() {
            return !type.equals("SHARED_READ");
        }
    }

    private final HiveSession hive;

    /** These holders have outlasted a wait. Waiting for them again would only keep a thread from the other tables. */
    private final Set<String> slowHolders = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(MOST_REMEMBERED)
            .<String, Boolean>build()
            .asMap());

    TableLocks(HiveSession hive) {
        this.hive = hive;
    }

    /**
     * Waits until all statements that now hold or await a lock on this name have ended. They were compiled before a change to the
     * table. If one gathers statistics, as Hive's compactor does after each compaction, it stores the definition that it saw over
     * whichever table has the name by then. Readers count too, because such a statement takes only a read lock.
     */
    public void awaitEarlier(HiveName name) throws StoreException {
        awaitEarlier(name, LONG_WAIT);
    }

    void awaitEarlier(HiveName name, Duration patience) throws StoreException {
        await(name, lock -> true, patience);
    }

    /** Waits until the statements that now write this table have ended. It returns whether there were any. */
    public boolean awaitWriters(HiveName name) throws StoreException {
        return await(name, Lock::writes, LONG_WAIT);
    }

    private boolean await(HiveName name, Predicate<Lock> which, Duration patience) throws StoreException {
        Alarm deadline = hive.newAlarm().set(patience);
        List<Lock> left = on(name).stream().filter(which).toList();
        Set<String> earlier = idsOf(left);

        while (!left.isEmpty()) {
            List<Lock> old = left.stream()
                    .filter(lock -> slowHolders.contains(lock.request()))
                    .toList();
            if (!old.isEmpty()) {
                throw heldBy(name, old);
            }
            if (deadline.isDue()) {
                left.forEach(lock -> slowHolders.add(lock.request()));
                throw heldBy(name, left);
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
            left = on(name).stream().filter(lock -> earlier.contains(lock.id())).toList();
        }
        return !earlier.isEmpty();
    }

    private static Set<String> idsOf(List<Lock> locks) {
        return locks.stream().map(Lock::id).collect(Collectors.toSet());
    }

    /** Gives the statements that are being compiled some seconds to take their locks. */
    void awaitCompiling() throws StoreException {
        Alarm deadline = hive.newAlarm().set(WAIT_FOR_COMPILING);
        Set<String> earlier = openTransactions();
        while (!earlier.isEmpty() && !deadline.isDue()) {
            hive.query("SHOW LOCKS").forEach(row -> earlier.remove(Lock.of(row).transaction()));
            earlier.retainAll(openTransactions());
        }
    }

    private Set<String> openTransactions() throws StoreException {
        return hive.query("SHOW TRANSACTIONS").stream()
                .filter(row -> row.contains("OPEN"))
                .map(row -> row.get(0))
                .collect(Collectors.toCollection(HashSet::new));
    }

    List<Lock> on(HiveName name) throws StoreException {
        return hive.query("SHOW LOCKS DATABASE " + HiveQl.identifier(name.database())).stream()
                .map(Lock::of)
                .filter(lock -> lock.table().equals(name.table()))
                .toList();
    }

    /** Adds the holder to a failure that came of waiting for this table's lock. */
    public StoreException explain(HiveName name, StoreException failure) throws StoreException {
        List<Lock> writers = HiveFault.of(failure).kind() == HiveFault.Kind.LOCKED
                ? on(name).stream()
                        .filter(lock -> lock.granted() && lock.writes())
                        .toList()
                : List.of();
        return writers.isEmpty() ? failure : heldBy(name, writers);
    }

    static StoreException heldBy(HiveName name, List<Lock> locks) {
        Lock first = locks.stream().filter(Lock::granted).findFirst().orElse(locks.get(0));
        return StoreException.retryable("Transaction " + first.transaction() + " of " + first.holder()
                + " holds a lock on " + name + ". This table waits until that has ended, and the others go on.");
    }
}
