package io.hivesync.hive.log;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.Target;
import io.hivesync.store.StoreException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What the properties of a change log say of whose it is.
 *
 * @param origin as in {@link LogId}
 * @param zone that of its TIMESTAMP values
 */
record LogOwnership(String flow, Target.Mode mode, String origin, ZoneId zone) {
    private static final String MODE = "hivesync.log";
    private static final String ORIGIN = "hivesync.log.source";

    /** Empty for a table that no flow has. It refuses one that is another flow's, or is no log. */
    static Optional<LogOwnership> of(UserTable table, String flow) throws StoreException {
        TableProperties marks = new TableProperties(table.name(), table.properties());
        try {
            if (!marks.areOf(flow, why -> taken(table.name(), why))) {
                return Optional.empty();
            }
            if (marks.get(MODE).isEmpty()) {
                throw taken(table.name(), "is a mirror");
            }
            return Optional.of(
                    new LogOwnership(flow, Target.Mode.valueOf(marks.get(MODE)), marks.get(ORIGIN), marks.zone()));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw changedByHand(table.name());
        }
    }

    static StoreException changedByHand(HiveName table) {
        return StoreException.permanent("The hivesync.* properties of " + table
                + " were changed by hand. Set them back, or rename the table to have a new log begun.");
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
        return TableProperties.of(flow, zone, Map.of(MODE, mode.name(), ORIGIN, origin));
    }
}
