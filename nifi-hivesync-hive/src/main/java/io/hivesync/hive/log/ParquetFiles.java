package io.hivesync.hive.log;

import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Function;

/**
 * What the writers of a Parquet log must agree on. Hive locks no external table, so an INSERT OVERWRITE would lose the rows that
 * were appended while it ran. The locks here keep the two apart within one NiFi.
 */
public final class ParquetFiles {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Striped<ReadWriteLock> LOCKS = Striped.lazyWeakReadWriteLock(1 << 16);

    public interface Write {
        void run() throws StoreException;
    }

    private ParquetFiles() {}

    /** Returns the session settings that a write needs. */
    public static Map<String, String> settings(HiveSession hive) throws StoreException {
        return settings(writesPlainTimes(hive, serverZone(hive)));
    }

    static Map<String, String> settings(boolean plainTimes) {
        return Map.of(
                "hive.parquet.date.proleptic.gregorian",
                "true",
                "hive.parquet.write.int64.timestamp",
                Boolean.toString(plainTimes));
    }

    static ZoneId serverZone(HiveSession hive) throws StoreException {
        return TimeZone.getTimeZone(hive.setting("system:user.timezone"))
                .toZoneId()
                .normalized();
    }

    // INT96 is what every engine reads, but Hive moves such a time from its own zone to UTC. Hive 4 has a form that it
    // does not move.
    static boolean writesPlainTimes(HiveSession hive, ZoneId serverZone) throws StoreException {
        return !serverZone.equals(ZoneOffset.UTC) && hive.dialect().major() > 3;
    }

    static void append(List<TablePartition> places, Write write) throws StoreException {
        holding(places, ReadWriteLock::readLock, write);
    }

    public static void overwrite(TablePartition place, Write write) throws StoreException {
        holding(List.of(place), ReadWriteLock::writeLock, write);
    }

    private static void holding(List<TablePartition> places, Function<ReadWriteLock, Lock> side, Write write)
            throws StoreException {
        List<Lock> held = new ArrayList<>();
        try {
            for (ReadWriteLock both : LOCKS.bulkGet(places)) {
                Lock lock = side.apply(both);
                if (!Uninterruptibles.tryLockUninterruptibly(lock, PATIENCE)) {
                    throw StoreException.retryable("Another statement is writing " + places.get(0) + ".");
                }
                held.add(lock);
            }
            write.run();
        } finally {
            held.forEach(Lock::unlock);
        }
    }
}
