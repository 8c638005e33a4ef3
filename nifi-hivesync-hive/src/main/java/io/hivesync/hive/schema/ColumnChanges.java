package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorValues;
import io.hivesync.hive.types.Comments;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The ALTERs that take a table from one layout to the next under its own name, where there are any. A new column whose old rows
 * need a value is added under a name of HiveSync's own, and gets its real one when it is filled.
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

    /** Returns whether ALTERs alone give the source's order of columns, and the right values in old rows. */
    boolean suffice(Dialect dialect) {
        List<Integer> wanted = next.table().columns().stream().map(Column::id).toList();
        List<Integer> kept =
                next.order().stream().filter(Set.copyOf(wanted)::contains).toList();
        return kept.equals(wanted)
                && keepsPlaces()
                && ((dialect.readsByPlace() && next.partitions().isEmpty())
                        || added().stream().noneMatch(ColumnChanges::needsFilling))
                && IntStream.range(0, before.size()).allMatch(place -> canChange(place, dialect));
    }

    /** Returns whether each row stays in its partition and its bucket. A wider key hashes otherwise. */
    private boolean keepsPlaces() {
        return layout.table().placement().spreadsLike(next.table().placement())
                && (next.buckets() == 0 || declarations(layout.bucketSlots()).equals(declarations(next.bucketSlots())));
    }

    private static List<String> declarations(List<MirrorLayout.Slot> slots) {
        return slots.stream().map(slot -> slot.declaration(Comments.EXACT)).toList();
    }

    private boolean canChange(int place, Dialect dialect) {
        MirrorLayout.Slot from = before.get(place);
        MirrorLayout.Slot to = after.get(place);
        boolean sameName = from.name().equals(to.name());
        boolean sameType = from.type().equals(to.type());
        if (sameName && sameType) {
            return true;
        }
        return dialect.readsByPlace()
                && (sameType || requireNonNull(to.column()).holdsIntegers())
                && (sameName || before.stream().noneMatch(other -> other.name().equalsIgnoreCase(to.name())));
    }

    /** Returns whether a column loses the name under which its values may be in {@link MirrorLayout#RESCUED}. */
    boolean renameRescued() {
        return IntStream.range(0, before.size())
                .anyMatch(place -> MirrorValues.mayRescue(before.get(place))
                        && !before.get(place).name().equals(after.get(place).name()));
    }

    private static boolean needsFilling(MirrorLayout.Slot added) {
        return requireNonNull(added.column()).initial() != null;
    }

    private List<MirrorLayout.Slot> added() {
        return after.subList(before.size(), after.size());
    }

    /** Refuses columns that are neither as they were, nor as they will be, nor as they are on the way. */
    void requireKnown(HiveName table, List<String> present) throws StoreException {
        boolean known = (present.size() == before.size() || present.size() == after.size())
                && IntStream.range(0, present.size())
                        .allMatch(place -> present.get(place)
                                        .equals(after.get(place).name())
                                || present.get(place).equals(atFirst(place).name()));
        if (!known) {
            throw StoreException.permanent("The columns of " + table
                    + " were changed by hand. Undo that, or drop the table to have it copied again.");
        }
    }

    /**
     * Returns a column as it is before the ALTERs, or as it is added. A new column gets a temporary name also if an old
     * column still has its name.
     */
    private MirrorLayout.Slot atFirst(int place) {
        if (place < before.size()) {
            return before.get(place);
        }
        MirrorLayout.Slot slot = after.get(place);
        boolean waits =
                needsFilling(slot) || before.stream().anyMatch(old -> old.name().equalsIgnoreCase(slot.name()));
        return waits
                ? new MirrorLayout.Slot(slot.id(), UNFINISHED + slot.id(), slot.type(), slot.comment(), slot.column())
                : slot;
    }

    /** Returns the ADD COLUMNS clause, if a table with these columns still lacks the new ones. */
    Optional<String> adding(List<String> present, Comments comments) {
        return present.size() == after.size()
                ? Optional.empty()
                : Optional.of(IntStream.range(before.size(), after.size())
                        .mapToObj(place -> atFirst(place).declaration(comments))
                        .collect(joining(", ", "ADD COLUMNS (", ")")));
    }

    /** Returns a column that is still to be filled. Once any column has been renamed, all have been filled. */
    Optional<String> unfilled(List<String> present) {
        boolean untouched = IntStream.range(0, present.size())
                .allMatch(place -> present.get(place).equals(atFirst(place).name()));
        return added().stream()
                .filter(slot -> untouched && needsFilling(slot))
                .findFirst()
                .map(slot -> UNFINISHED + slot.id());
    }

    /** Returns whether a table with these names and types has all the new columns. */
    boolean areAdded(List<Map.Entry<String, String>> present) {
        return present.size() >= after.size();
    }

    /** Returns whether it also has each column's new name and type. */
    boolean areDone(List<Map.Entry<String, String>> present) {
        return areAdded(present)
                && IntStream.range(0, after.size()).allMatch(place -> {
                    MirrorLayout.Slot slot = after.get(place);
                    String type = present.get(place).getValue();
                    return present.get(place).getKey().equals(slot.name())
                            && (atFirst(place).type().equals(slot.type())
                                    || slot.type().toLowerCase(Locale.ROOT).startsWith(type));
                });
    }

    /** Returns the CHANGE COLUMN clauses, which come last. */
    List<String> changing(List<String> present, Comments comments) {
        IntFunction<String> nameNow = place ->
                place < present.size() ? present.get(place) : atFirst(place).name();
        return IntStream.range(0, after.size())
                .filter(place -> !atFirst(place)
                        .declaration(comments)
                        .equals(after.get(place).declaration(comments)))
                .mapToObj(place -> "CHANGE COLUMN " + HiveQl.identifier(nameNow.apply(place)) + " "
                        + after.get(place).declaration(comments))
                .toList();
    }
}
