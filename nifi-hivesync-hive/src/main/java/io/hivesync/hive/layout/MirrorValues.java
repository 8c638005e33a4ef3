package io.hivesync.hive.layout;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.Operation;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Fits changes of any shape to some of a mirror's columns. Both write paths store these rows. */
public final class MirrorValues {
    private static final int ABSENT = -1;

    private final List<MirrorLayout.Slot> slots;
    private final List<Column> columns;
    private final List<TableColumn> targets;
    private final ZoneId zone;
    private final Predicate<String> holdsTime;
    private final Map<Integer, int[]> placesByVersion = new HashMap<>();

    /** Takes slots of the source's columns, and none of HiveSync's own. */
    MirrorValues(List<MirrorLayout.Slot> slots, ZoneId zone, Dialect dialect) {
        this.slots = slots;
        this.columns = slots.stream().map(slot -> requireNonNull(slot.column())).toList();
        this.targets = slots.stream().map(MirrorLayout.Slot::asColumn).toList();
        this.zone = zone.normalized();
        this.holdsTime = dialect::holds;
    }

    public static boolean mayRescue(MirrorLayout.Slot slot) {
        return !slot.isDropped() && (slot.type().equals("DATE") || slot.type().equals("TIMESTAMP"));
    }

    public FittedRow of(MergePlan.Shaped shaped) {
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

    /** Returns the values of a row that was written before any of these columns was added. */
    FittedRow initials() {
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

    private FittedRow fit(IntFunction<@Nullable Object> source) {
        FittedRow row = new FittedRow(targets, zone, holdsTime);
        for (int i = 0; i < columns.size(); i++) {
            row.setFromSource(i, columns.get(i).type(), source.apply(i));
            if (!row.rescued().isEmpty() && slots.get(i).isDropped()) {
                row.rescued().remove(slots.get(i).name());
            }
        }
        return row;
    }
}
