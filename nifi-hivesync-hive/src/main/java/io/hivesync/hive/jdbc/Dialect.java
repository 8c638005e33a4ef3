package io.hivesync.hive.jdbc;

import io.hivesync.model.HiveTimes;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Describes the differences between Hive's major versions that matter to a writer.
 *
 * @param serverZone the zone of the server's JVM
 * @param readsByPlace whether ORC files are matched to columns by position. If they are matched by name, a renamed column's old
 *     values read as NULL.
 */
public record Dialect(int major, ZoneId serverZone, boolean readsByPlace) {
    /**
     * Whether this Hive gives back a date or time unchanged. Beyond the limits of {@link HiveTimes#fits}, Hive 2 keeps a time as an
     * instant in its own zone, and misreads some small fractions.
     */
    public boolean holds(String time) {
        if (!HiveTimes.fits(time)) {
            return false;
        }
        if (major > 2) {
            return true;
        }
        LocalDateTime fields = time.contains(" ")
                ? LocalDateTime.parse(time.replace(' ', 'T'))
                : LocalDate.parse(time).atStartOfDay();
        boolean skipped = serverZone.getRules().getValidOffsets(fields).isEmpty();
        long second = fields.atZone(serverZone).toEpochSecond();
        int micros = fields.get(ChronoField.MICRO_OF_SECOND);
        boolean misread = micros > 0 && (second == -1 || (second < 0 && micros < 1000));
        return !skipped && !misread;
    }

    /**
     * Returns the clauses that follow the columns in the CREATE TABLE of a full ACID table.
     *
     * @param bucketColumn a column that is never updated, to bucket by on Hive 2, where only bucketed tables can be ACID
     * @param location empty to leave the folder to Hive
     */
    public String storage(String bucketColumn, String location, Map<String, String> properties) {
        return storage(List.of(bucketColumn), 0, location, properties);
    }

    /** Returns those clauses for a table with this many buckets, where 0 means none. */
    public String storage(List<String> bucketColumns, int buckets, String location, Map<String, String> properties) {
        Map<String, String> all = new TreeMap<>(properties);
        all.put("transactional", "true");
        if (major > 2) {
            all.put("transactional_properties", "default");
        }
        String clustered = " CLUSTERED BY (" + HiveQl.list(bucketColumns, HiveQl::identifier) + ") INTO "
                + Math.max(buckets, 1) + " BUCKETS";
        return (major > 2 && buckets == 0 ? "" : clustered)
                + " STORED AS ORC" + (location.isEmpty() ? "" : " LOCATION " + HiveQl.literal(location))
                + " " + HiveQl.properties(all);
    }
}
