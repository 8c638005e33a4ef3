package io.hivesync.hive.log;

import io.hivesync.columns.LogHistory;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.Target;
import io.hivesync.store.LogId;
import io.hivesync.store.StoreException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The table properties that say which flow and which source table a change log belongs to.
 *
 * @param origin the source table, in the form that {@link LogId} has
 * @param zone the zone of its TIMESTAMP values
 * @param hours the zone of its partitions
 */
record LogOwnership(String flow, Target.Mode mode, String origin, ZoneId zone, ZoneId hours) {
    private static final String HOURS = "hivesync.log.partition.zone";
    private static final String MODE = "hivesync.log";
    private static final String ORIGIN = "hivesync.log.source";

    /** Returns nothing for a table that belongs to no flow. It refuses one that is another flow's, or is no log. */
    static Optional<LogOwnership> of(UserTable table, String flow) throws StoreException {
        TableProperties stored = new TableProperties(table.name(), table.properties());
        try {
            if (!stored.areOf(flow, why -> taken(table.name(), why))) {
                return Optional.empty();
            }
            if (stored.get(MODE).isEmpty()) {
                throw taken(table.name(), "is a mirror");
            }
            return Optional.of(new LogOwnership(
                    flow, Target.Mode.valueOf(stored.get(MODE)), stored.get(ORIGIN), stored.zone(), hoursOf(table)));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw LogHistory.changedByHand(table.name());
        }
    }

    /** A log in UTC has no such property, as none of version 1.0.0 has. */
    static ZoneId hoursOf(UserTable log) {
        return ZoneId.of(log.properties().getOrDefault(HOURS, ZoneOffset.UTC.getId()));
    }

    static StoreException taken(HiveName table, String why) {
        return StoreException.permanent(
                "The Hive table " + table + " " + why
                        + ", so it is left alone. Give the log another name with Table Prefix, Target Database or Table Rules.");
    }

    /** Whether the properties are those of a log's table or view in this flow. */
    boolean areIn(Map<String, String> properties) {
        return properties.containsKey(MODE)
                && Objects.equals(
                        properties.get(TableProperties.FLOW), toProperties().get(TableProperties.FLOW));
    }

    Map<String, String> toProperties() {
        Map<String, String> own = new HashMap<>(Map.of(MODE, mode.name(), ORIGIN, origin));
        if (!hours.normalized().equals(ZoneOffset.UTC)) {
            own.put(HOURS, hours.getId());
        }
        return TableProperties.of(flow, zone, own);
    }
}
