package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Timestamp Zone, and what becomes of tables that were made with another.
 *
 * @param wanted the zone of TIMESTAMP columns in tables that replace none
 * @param converts whether mirrors in another zone are copied again into this one
 */
public record Zones(ZoneId wanted, boolean converts) {
    private static final String ZONE = "zone";
    private static final String WANTED = "wanted_zone";
    private static final int MOST_NAMED = 20;
    private static final String STEP = "Timestamp Zone";
    private static final String CONVERT =
            "To have mirrors copied again in that zone, set Tables in Other Zones to Convert on PutHiveChanges.";
    private static final String NEW_LOG = "To begin a new change log in that zone, rename the old one in Hive.";

    /** The zone of a new table that takes the place of one in this zone. */
    public ZoneId following(ZoneId predecessor) {
        return converts ? wanted : predecessor;
    }

    /** Two names of one zone, such as UTC and +00:00, agree. */
    public boolean disagreesWith(ZoneId zone) {
        return !zone.getRules().equals(wanted.getRules());
    }

    public static boolean hasTimestamps(TableDefinition shape) {
        return shape.columns().stream().anyMatch(column -> column.type() == ColumnType.TIMESTAMP);
    }

    /**
     * Adds a table's zone to its state, and gives a disagreement as the reason where the state has none.
     *
     * @param zone empty for a table without TIMESTAMP values
     */
    public List<StatusEntry> addTo(List<StatusEntry> facts, Optional<ZoneId> zone) {
        return facts.stream()
                .map(fact -> isOfTable(fact) ? addTo(fact, zone) : fact)
                .toList();
    }

    private static boolean isOfTable(StatusEntry fact) {
        return fact.kind() == StatusEntry.Kind.STATE
                && !fact.value("hive_table").isEmpty();
    }

    private StatusEntry addTo(StatusEntry state, Optional<ZoneId> zone) {
        Map<String, String> values = new TreeMap<>(state.values());
        values.put(ZONE, zone.map(ZoneId::getId).orElse(""));
        if (zone.filter(this::disagreesWith).isPresent()) {
            values.put(WANTED, wanted.getId());
            values.putIfAbsent("reason", noteOn(values));
        }
        return new StatusEntry(state.rank(), state.kind(), state.subject(), state.life(), values);
    }

    private static String noteOn(Map<String, String> state) {
        return "Its TIMESTAMP values are in " + state.get(ZONE) + ", and Timestamp Zone is " + state.get(WANTED) + ". "
                + remedyFor(state);
    }

    private static String remedyFor(Map<String, String> state) {
        return "log".equals(state.get("kind")) ? NEW_LOG : CONVERT;
    }

    /** By the key of each life whose zone disagreed when the sink last wrote to it, the words that say so. */
    public static Map<String, String> notesIn(List<StatusEntry> facts) {
        return facts.stream()
                .filter(fact -> isOfTable(fact) && fact.values().containsKey(WANTED))
                .collect(Collectors.toMap(StatusEntry::life, fact -> noteOn(fact.values()), (one, same) -> one));
    }

    /** Names the flow's tables that are in another zone. */
    public Check verify(HiveSession hive, String housekeeping, String flow) {
        Set<String> others = new TreeSet<>();
        Set<String> remedies = new TreeSet<>();
        try {
            ProgressTable progress = new ProgressTable(hive, housekeeping, flow);
            for (StatusEntry fact : progress.exists() ? progress.facts() : List.<StatusEntry>of()) {
                Optional<ZoneId> zone = isOfTable(fact) ? zoneOf(hive, fact, flow) : Optional.empty();
                if (zone.filter(this::disagreesWith).isPresent()) {
                    others.add(fact.value("hive_table") + " (" + zone.get() + ")");
                    remedies.add(remedyFor(fact.values()));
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
        return converts && !remedies.contains(NEW_LOG)
                ? Check.passed(STEP, named + "Each is copied again when its next batch comes.")
                : Check.warning(STEP, named + String.join(" ", remedies));
    }

    // A refusal gives no zone, and neither does a state that version 1.0.0 wrote.
    private static Optional<ZoneId> zoneOf(HiveSession hive, StatusEntry state, String flow) throws StoreException {
        if (state.values().containsKey(ZONE)) {
            return Optional.of(state.value(ZONE)).filter(id -> !id.isEmpty()).map(ZoneId::of);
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
