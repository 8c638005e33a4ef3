package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.Column;
import io.hivesync.model.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns by which a mirror takes the rows of a new copy. A column of the same name stays where it is if it can take the new
 * type. The copy's other columns come last, and the mirror's others stay as empty ones.
 */
final class Installation {
    // The copy numbers its columns anew, and never gets this far.
    private static final int FIRST_LEFTOVER = 1_000_000;

    private final MirrorLayout mirror;
    private final MirrorLayout copy;
    private final MirrorLayout goal;
    private final List<MirrorLayout.Slot> lost = new ArrayList<>();

    /** Each of these leftovers goes on showing a column of the copy until that gets its name. */
    private final Map<Integer, MirrorLayout.Slot> standIns = new HashMap<>();

    Installation(MirrorLayout mirror, MirrorLayout copy) {
        this.mirror = mirror;
        this.copy = copy;
        Map<String, MirrorLayout.Slot> unplaced = new LinkedHashMap<>();
        copy.slots().stream().filter(slot -> !slot.isDropped()).forEach(slot -> unplaced.put(slot.name(), slot));
        List<Integer> order = new ArrayList<>();
        List<Column> leftovers = new ArrayList<>();
        Map<Integer, MirrorLayout.Remains> remains = new HashMap<>();
        for (MirrorLayout.Slot old : mirror.slots()) {
            MirrorLayout.Slot namesake = unplaced.get(old.name());
            Column column = old.column();
            if (column == null || (namesake != null && showsAs(old, namesake))) {
                order.add(column == null ? old.id() : requireNonNull(namesake).id());
                unplaced.remove(old.name());
                continue;
            }
            int id = FIRST_LEFTOVER + order.size();
            order.add(id);
            leftovers.add(column.withId(id));
            if (namesake != null && ColumnChanges.readsAs(namesake, old)) {
                standIns.put(id, namesake);
            } else if (namesake == null && !mirror.isEmptied(old.id())) {
                lost.add(old);
            }
            remains.put(id, standIns.containsKey(id) ? MirrorLayout.Remains.TO_CLEAR : MirrorLayout.Remains.NONE);
        }
        unplaced.values().forEach(slot -> order.add(slot.id()));
        this.goal = new MirrorLayout(copy.table(), leftovers, order, copy.spelling(), remains, copy.partitionValues());
    }

    // The old rows show in the new type only until the copy's rows replace them.
    private static boolean showsAs(MirrorLayout.Slot old, MirrorLayout.Slot slot) {
        return ColumnChanges.readsAs(old, slot)
                || (old.type().equals("FLOAT") && slot.type().equals("DOUBLE"));
    }

    /** Returns whether this Hive reads every step right. */
    boolean worksIn(Dialect dialect) {
        boolean bucketed = copy.buckets() > 0 || dialect.major() < 3;
        return Lists.transform(mirror.partitions(), Placement.Partition::name)
                        .equals(Lists.transform(copy.partitions(), Placement.Partition::name))
                && mirror.partitionSpelling() == copy.partitionSpelling()
                && mirror.buckets() == copy.buckets()
                && (!bucketed || ColumnChanges.areAlike(mirror.bucketSlots(), copy.bucketSlots()))
                && mirror.meets(ColumnNaming.READABLE)
                && (dialect.readsByPlace() || ColumnChanges.areAlike(mirror.slots(), goal.slots()));
    }

    MirrorLayout goal() {
        return goal;
    }

    /** Returns the mirror's columns whose values the copy does not have. */
    List<MirrorLayout.Slot> lost() {
        return lost;
    }

    /** Returns the columns at the moment that the rows change. Only those show that both the old and the new rows have. */
    List<MirrorLayout.Slot> meanwhile() {
        List<MirrorLayout.Slot> old = mirror.slots();
        return Streams.mapWithIndex(goal.slots().stream(), (given, place) -> {
                    MirrorLayout.Slot slot = requireNonNull(given);
                    if (place >= old.size()) {
                        return slot.column() == null ? slot : ColumnChanges.hidden(slot);
                    }
                    return standIns.containsKey(slot.id()) ? old.get((int) place) : slot;
                })
                .toList();
    }

    RowQuery rowsOf(MirrorTable table) {
        Map<Integer, MirrorLayout.Slot> sources = new HashMap<>(standIns);
        copy.slots().forEach(slot -> sources.put(slot.id(), slot));
        return new RowQuery(table, goal.slots(), goal, sources);
    }
}
