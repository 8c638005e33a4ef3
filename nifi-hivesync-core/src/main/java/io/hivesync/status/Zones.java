package io.hivesync.status;

import io.hivesync.store.StatusEntry;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Timestamp Zone, and what becomes of tables that were made with another.
 *
 * @param wanted the zone of TIMESTAMP columns in tables that replace none
 * @param converts whether mirrors in another zone are copied again into this one
 */
public record Zones(ZoneId wanted, boolean converts) {
    public static final String ZONE = "zone";
    private static final String WANTED = "wanted_zone";

    private static final String CONVERT =
            "To have mirrors copied again in that zone, set Tables in Other Zones to Convert on PutHiveChanges.";
    public static final String NEW_LOG = "To begin a new change log in that zone, rename the old one in Hive.";

    /** Returns the zone of a new table that replaces one in this zone. */
    public ZoneId following(ZoneId predecessor) {
        return converts ? wanted : predecessor;
    }

    /** Two names of one zone, such as UTC and +00:00, agree. */
    public boolean disagreesWith(ZoneId zone) {
        return !zone.getRules().equals(wanted.getRules());
    }

    public static boolean isOfTable(StatusEntry entry) {
        return entry.kind() == StatusEntry.Kind.STATE
                && !entry.value("hive_table").isEmpty();
    }

    /** Adds a table's zone, if it has TIMESTAMP values, to its state. A disagreement is the reason if it has no other. */
    StatusEntry addTo(StatusEntry state, Optional<ZoneId> zone) {
        if (!isOfTable(state)) {
            return state;
        }
        Map<String, String> values = new TreeMap<>(state.values());
        values.put(ZONE, zone.map(ZoneId::getId).orElse(""));
        if (zone.filter(this::disagreesWith).isPresent()) {
            values.put(WANTED, wanted.getId());
            values.putIfAbsent("reason", noteOn(values));
        }
        return new StatusEntry(state.rank(), state.kind(), state.subject(), state.generation(), values);
    }

    private static String noteOn(Map<String, String> state) {
        return "Its TIMESTAMP values are in " + state.get(ZONE) + ", and Timestamp Zone is " + state.get(WANTED) + ". "
                + remedyFor(state);
    }

    public static String remedyFor(Map<String, String> state) {
        return "log".equals(state.get("kind")) ? NEW_LOG : CONVERT;
    }

    /** Takes a generation's entries, and returns a note if its zone disagreed when the sink last wrote to it. */
    public static Optional<String> noteOn(List<StatusEntry> status) {
        return status.stream()
                .filter(entry -> isOfTable(entry) && entry.values().containsKey(WANTED))
                .findFirst()
                .map(entry -> noteOn(entry.values()));
    }
}
