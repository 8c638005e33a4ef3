package io.hivesync.hive.layout;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.Operation;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The values that changes of any shape give some of a mirror table's columns. Both write paths store these. */
public final class MirrorValues {
    private static final int ABSENT = -1;

    /**
     * One row.
     *
     * @param values one for each slot. One from an older shape may be of a narrower type.
     * @param rescued by column name, the text of those that Hive cannot hold
     */
    public record Values(List<@Nullable Object> values, Map<String, String> rescued) {}

    private final List<MirrorLayout.Slot> slots;
    private final List<Column> columns;
    private final ZoneId zone;
    private final Dialect dialect;
    private final Map<Integer, int[]> placesByVersion = new HashMap<>();

    /** Takes slots of the source's columns. */
    public MirrorValues(List<MirrorLayout.Slot> slots, ZoneId zone, Dialect dialect) {
        this.slots = slots;
        this.columns = slots.stream().map(slot -> requireNonNull(slot.column())).toList();
        this.zone = zone.normalized();
        this.dialect = dialect;
    }

    public static boolean mayRescue(MirrorLayout.Slot slot) {
        return !slot.isDropped() && (slot.type().equals("DATE") || slot.type().equals("TIMESTAMP"));
    }

    public Values of(MergePlan.Shaped shaped) {
        TableDefinition definition = shaped.definition();
        Change change = shaped.change();
        int[] places = placesByVersion.computeIfAbsent(definition.version(), version -> placesIn(definition));
        // A keyed delete needs only its key.
        boolean keyOnly = change.operation() == Operation.DELETE && definition.hasKey();
        @Nullable Object[] row = change.row().values().toArray();
        return fit(column -> {
            if (keyOnly && !definition.key().contains(places[column])) {
                return null;
            }
            return places[column] == ABSENT ? initial(column) : row[places[column]];
        });
    }

    /** A row from before any of these columns was added. */
    Values initials() {
        return fit(this::initial);
    }

    private @Nullable Object initial(int column) {
        return slots.get(column).isDropped() ? null : columns.get(column).initialValue();
    }

    private int[] placesIn(TableDefinition definition) {
        Map<Integer, Integer> places = definition.places();
        return columns.stream()
                .mapToInt(column -> places.getOrDefault(column.id(), ABSENT))
                .toArray();
    }

    private Values fit(IntFunction<@Nullable Object> source) {
        Values row = new Values(new ArrayList<>(columns.size()), new LinkedHashMap<>());
        for (int i = 0; i < columns.size(); i++) {
            Object value = source.apply(i);
            row.values.add(
                    value == null
                            ? null
                            : switch (columns.get(i).type()) {
                                case DATE, DATETIME -> timeOrRescue(i, (String) value, row.rescued);
                                case TIMESTAMP -> timeOrRescue(i, HiveTimes.inZone((String) value, zone), row.rescued);
                                default -> value;
                            });
        }
        return row;
    }

    private @Nullable String timeOrRescue(int column, String text, Map<String, String> rescued) {
        if (dialect.holds(text)) {
            return text;
        }
        if (mayRescue(slots.get(column))) {
            rescued.put(slots.get(column).name(), text);
        }
        return null;
    }
}
