package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.MirrorValues;
import io.hivesync.model.Column;
import io.hivesync.model.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The steps that take a table from one layout to the next under its own name. Every column keeps its place. A new column whose old
 * rows need a value is added under a name of HiveSync's own, and gets its real one when it is filled.
 */
final class ColumnChanges {
    private static final String UNFINISHED = Names.OWN_PREFIX + "new_";

    private final MirrorLayout layout;
    private final MirrorLayout next;
    private final List<MirrorLayout.Slot> before;
    private final List<MirrorLayout.Slot> after;

    ColumnChanges(MirrorLayout layout, MirrorLayout next) {
        this.layout = layout;
        this.next = next;
        this.before = layout.slots();
        this.after = next.slots();
    }

    /** Returns whether this Hive reads every step right. */
    boolean workIn(Dialect dialect) {
        boolean readsOldFiles = IntStream.range(0, before.size()).allMatch(place -> {
            MirrorLayout.Slot from = before.get(place);
            MirrorLayout.Slot to = after.get(place);
            return dialect.readsByPlace()
                    ? readsAs(from, to)
                    : from.name().equals(to.name()) && from.type().equals(to.type());
        });
        return readsOldFiles && keepsPlaces() && (dialect.readsByPlace() || !needsFilling());
    }

    /** Returns whether files that were written for one column give the same values as the other. */
    static boolean readsAs(MirrorLayout.Slot from, MirrorLayout.Slot to) {
        if (from.type().equals(to.type())) {
            return true;
        }
        Column old = requireNonNull(from.column());
        return to.type().equals("STRING")
                ? old.holdsIntegers()
                : requireNonNull(to.column()).holdsAllOf(old);
    }

    /** Returns whether each row stays in its partition and its bucket. A wider key hashes otherwise. */
    private boolean keepsPlaces() {
        return layout.table().placement().spreadsLike(next.table().placement())
                && layout.partitionSpelling() == next.partitionSpelling()
                && layout.partitions().stream().allMatch(partition -> {
                    MirrorLayout.Slot to = next.slot(partition.column());
                    return requireNonNull(to.column()).holdsIntegers()
                            || to.type().equals(layout.slot(partition.column()).type());
                })
                && (next.buckets() == 0 || areAlike(layout.bucketSlots(), next.bucketSlots()));
    }

    static boolean areAlike(List<MirrorLayout.Slot> some, List<MirrorLayout.Slot> others) {
        return Lists.transform(some, MirrorLayout.Slot::asColumn)
                .equals(Lists.transform(others, MirrorLayout.Slot::asColumn));
    }

    static MirrorLayout.Slot hidden(MirrorLayout.Slot slot) {
        return slot.named(UNFINISHED + slot.id());
    }

    boolean needsFilling() {
        return added().stream()
                .anyMatch(slot ->
                        !slot.isDropped() && requireNonNull(slot.column()).initial() != null);
    }

    private List<MirrorLayout.Slot> added() {
        return after.subList(before.size(), after.size());
    }

    /** Returns the columns while the new ones are filled. */
    List<MirrorLayout.Slot> filling() {
        return Stream.concat(before.stream(), added().stream().map(ColumnChanges::hidden))
                .toList();
    }

    /** Returns the values to fill them with. */
    RowQuery filled(MirrorTable table) {
        return RowQuery.of(
                table, Stream.concat(before.stream(), added().stream()).toList(), next);
    }

    /**
     * Returns the columns at a step in which no column has a name that another had. The metastore keeps statistics by name, and Hive
     * would answer from those of the name's last holder.
     */
    List<MirrorLayout.Slot> parting() {
        return after.stream()
                .map(slot -> takesAName(slot, before.stream()) ? hidden(slot) : slot)
                .toList();
    }

    private static boolean takesAName(MirrorLayout.Slot slot, Stream<MirrorLayout.Slot> earlier) {
        return earlier.anyMatch(old -> old.id() != slot.id() && old.name().equalsIgnoreCase(slot.name()));
    }

    /** Returns every list of columns that the table may have on its way. */
    List<List<MirrorLayout.Slot>> steps() {
        return List.of(before, filling(), parting(), after);
    }

    /** Returns the new name of each renamed column that may have values in {@link MirrorLayout#RESCUED}, by its old one. */
    Map<String, String> renamedRescuers() {
        Map<String, String> names = new TreeMap<>();
        Streams.forEachPair(before.stream(), after.stream(), (from, to) -> {
            if (MirrorValues.mayRescue(from)
                    && MirrorValues.mayRescue(to)
                    && !from.name().equals(to.name())) {
                names.put(from.name(), to.name());
            }
        });
        return names;
    }

    /** Returns the names that {@link MirrorLayout#RESCUED} may have entries for on the way. */
    List<String> rescuers() {
        return Stream.concat(before.stream(), after.stream())
                .filter(MirrorValues::mayRescue)
                .map(MirrorLayout.Slot::name)
                .distinct()
                .toList();
    }

    /** Returns whether two columns' rescued values would share a name on the way. */
    boolean mixRescued() {
        return after.stream()
                .filter(MirrorValues::mayRescue)
                .anyMatch(slot -> takesAName(slot, before.stream().filter(MirrorValues::mayRescue)));
    }
}
