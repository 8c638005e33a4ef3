package io.hivesync.hive.jdbc;

import static java.util.stream.Collectors.joining;

import io.hivesync.model.HiveTimes;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What differs between Hive's major versions.
 *
 * @param serverZone that of the server's JVM
 * @param readsByPlace whether files are matched to columns by place. By name, a renamed column's old values read as NULL.
 */
public record Dialect(int major, ZoneId serverZone, boolean readsByPlace) {
    /** As {@link HiveTimes#fits}. Hive 2 keeps a time as an instant in its own zone, and misreads some small fractions. */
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
     * What follows the columns of a full ACID table.
     *
     * @param steadyColumn one that is never updated, since Hive 2 has ACID only in bucketed tables
     * @param location empty to leave the folder to Hive
     */
    public String storage(String steadyColumn, String location, Map<String, String> properties) {
        return storage(List.of(steadyColumn), 0, location, properties);
    }

    /** The same with this many buckets, or 0 for none. */
    public String storage(List<String> steadyColumns, int buckets, String location, Map<String, String> properties) {
        Map<String, String> all = new TreeMap<>(properties);
        all.put("transactional", "true");
        if (major > 2) {
            all.put("transactional_properties", "default");
        }
        return (major > 2 && buckets == 0
                        ? ""
                        : steadyColumns.stream()
                                .map(HiveQl::identifier)
                                .collect(joining(
                                        ", ", " CLUSTERED BY (", ") INTO " + Math.max(buckets, 1) + " BUCKETS")))
                + " STORED AS ORC" + (location.isEmpty() ? "" : " LOCATION " + HiveQl.literal(location))
                + " " + HiveQl.properties(all);
    }
}
