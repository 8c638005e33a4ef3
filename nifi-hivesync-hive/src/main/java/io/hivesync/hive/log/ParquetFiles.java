package io.hivesync.hive.log;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TimeZone;

/** The form of the times in a Parquet log, on which all its writers must agree. */
public final class ParquetFiles {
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
}
