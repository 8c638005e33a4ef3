package io.hivesync.store;

import io.hivesync.model.HiveName;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Where a generation's rows are.
 *
 * @param aside whether readers do not see it under its target's name, as while a new copy is incomplete
 * @param zone the zone of its TIMESTAMP values; empty if it has none
 * @param view the view of a change log's current rows
 * @param hours the table of a change log's committed hours
 */
public record Location(
        HiveName table, boolean aside, Optional<ZoneId> zone, Optional<HiveName> view, Optional<HiveName> hours) {
    /** Makes that of a table which has nothing beside it. */
    public Location(HiveName table, boolean aside, Optional<ZoneId> zone) {
        this(table, aside, zone, Optional.empty(), Optional.empty());
    }
}
