package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.status.Zones;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The step of the sink's Verify button that looks for tables in another time zone. */
public final class ZoneCheck {
    private static final int MOST_NAMED = 20;
    private static final String STEP = "Timestamp Zone";

    private ZoneCheck() {}

    public static Check verify(HiveSession hive, Zones zones, String housekeeping, String flow) {
        ZoneId wanted = zones.wanted();
        Set<String> others = new TreeSet<>();
        Set<String> remedies = new TreeSet<>();
        try {
            for (StatusEntry entry : new ProgressTable(hive, housekeeping, flow).status()) {
                Optional<ZoneId> zone = Zones.isOfTable(entry) ? zoneOf(hive, entry, flow) : Optional.empty();
                if (zone.filter(zones::disagreesWith).isPresent()) {
                    others.add(entry.value("hive_table") + " (" + zone.get() + ")");
                    remedies.add(Zones.remedyFor(entry.values()));
                }
            }
        } catch (StoreException e) {
            return Check.failed(STEP, String.valueOf(e.getMessage()));
        }
        if (others.isEmpty()) {
            return Check.passed(
                    STEP, "No table of this flow has its TIMESTAMP values in another zone than " + wanted + ".");
        }
        String named = "These tables have their TIMESTAMP values in another zone than " + wanted + ": "
                + others.stream().limit(MOST_NAMED).collect(joining(", "))
                + (others.size() > MOST_NAMED ? " and " + (others.size() - MOST_NAMED) + " more. " : ". ");
        return zones.converts() && !remedies.contains(Zones.NEW_LOG)
                ? Check.passed(STEP, named + "Each is copied again when its next batch comes.")
                : Check.warning(STEP, named + String.join(" ", remedies));
    }

    // A refusal gives no zone, and neither does a state that version 1.0.0 wrote.
    private static Optional<ZoneId> zoneOf(HiveSession hive, StatusEntry state, String flow) throws StoreException {
        if (state.values().containsKey(Zones.ZONE)) {
            return Optional.of(state.value(Zones.ZONE))
                    .filter(id -> !id.isEmpty())
                    .map(ZoneId::of);
        }
        String[] parts = state.value("hive_table").split("\\.", 2);
        HiveName name = new HiveName(parts[0], parts[1]);
        if (!hive.ddl().exists(name)) {
            return Optional.empty();
        }
        TableProperties marks = new TableProperties(name, hive.properties(name));
        boolean counts = marks.get(TableProperties.FLOW).equals(flow)
                && hive.columnsWithTypes(name).stream()
                        .anyMatch(column -> column.getValue().equals("timestamp"));
        return counts ? Optional.of(marks.zone()) : Optional.empty();
    }
}
