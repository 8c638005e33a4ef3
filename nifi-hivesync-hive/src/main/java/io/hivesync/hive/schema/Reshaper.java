package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Iterables;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.columns.Repertoire;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Takes a mirror table to a newer shape. It first notes the goal in the table's properties, so that any writer can finish. */
public record Reshaper(HiveSession hive, Rebuilder rebuilder, Refill refill, Archive archive) {

    /**
     * Returns the table with the newest of these shapes, or a newer one, and with names that work on this Hive. It empties the
     * dropped columns that none of the shapes has.
     */
    public MirrorTable follow(MirrorTable found, List<TableDefinition> definitions) throws StoreException {
        MirrorTable table = found.isUnderWay() ? finish(found) : found;
        MirrorLayout next =
                storable(table, withWorkingNames(hive, table.layout().following(definitions)));
        if (next.table().version() > table.version()) {
            next = rebuilder.maker().partitions().spell(next, table.layout());
        }
        if (next.equals(table.layout())) {
            return clear(table, next.lingering(definitions));
        }
        table.requireUnchanged(hive);
        return follow(table.setProperties(hive, MirrorTable.headingFor(next)), definitions);
    }

    /** Queries rely on a table's names, so only those change that fail on this Hive. */
    static MirrorLayout withWorkingNames(HiveSession hive, MirrorLayout layout) throws StoreException {
        if (layout.meets(ColumnNaming.COMPACTABLE)) {
            return layout;
        }
        ColumnNaming needed = Boolean.parseBoolean(hive.setting("hive.compactor.crud.query.based"))
                ? ColumnNaming.COMPACTABLE
                : ColumnNaming.READABLE;
        return layout.meets(needed) ? layout : layout.spelled(needed);
    }

    // A table that has names beyond latin1 shows that the metastore holds such names.
    private MirrorLayout storable(MirrorTable table, MirrorLayout next) throws StoreException {
        return table.layout().names().allMatch(Repertoire.LATIN1::holds)
                ? rebuilder.maker().storable(next)
                : next;
    }

    MirrorTable finish(MirrorTable found) throws StoreException {
        // Version 1.0.0 may be on its way to names that the metastore refuses.
        MirrorTable table = found.headingTo(storable(found, found.next()));
        MirrorLayout next = table.next();
        // Version 1.0.0 may have added columns that Hive hides or misnames, or be on its way to some. No ALTER is safe
        // then.
        if (!table.layout().meets(ColumnNaming.READABLE) || !next.meets(ColumnNaming.READABLE)) {
            return rebuilder.rebuild(table.headingTo(withWorkingNames(hive, next)), table.owner());
        }
        ColumnChanges changes = new ColumnChanges(table.layout(), next);
        if (!changes.workIn(hive.dialect())
                || (changes.mixRescued() && (changes.needsFilling() || hasRescuedValues(table)))) {
            return rebuilder.rebuild(table, table.owner());
        }
        Comments comments = rebuilder.maker().commentsOf(next);
        alter(table, changes, new ColumnEditor(hive, table, comments));
        rebuilder.dropDraftsOf(table);
        Map<String, String> properties = new TreeMap<>(MirrorTable.at(next));
        if (!next.comment().equals(table.layout().comment())) {
            properties.put("comment", comments.ofTable(next.comment()));
        }
        table.requireUnchanged(hive);
        return table.setProperties(hive, properties);
    }

    private void alter(MirrorTable table, ColumnChanges changes, ColumnEditor editor) throws StoreException {
        List<MirrorLayout.Slot> after = table.next().slots();
        if (after.equals(table.layout().slots())) {
            return;
        }
        List<MirrorLayout.Slot> present = editor.present(changes.steps());
        Map<String, String> renamed = changes.renamedRescuers();
        boolean rescues = !renamed.isEmpty() && hasRescuedValues(table);
        // Once any column has its new name, all have been filled.
        if (present.equals(table.layout().slots()) || present.equals(changes.filling())) {
            if (changes.needsFilling()) {
                editor.change(present, changes.filling());
                present = changes.filling();
                editor.requireLasting(present);
                refill.rewrite(
                        table,
                        present,
                        changes.filled(table),
                        requireNonNull(Iterables.getLast(present)).name());
            }
            if (rescues) {
                Map<String, String> oldNames = ImmutableBiMap.copyOf(renamed).inverse();
                setRescued(table, changes.rescuers(), name -> oldNames.getOrDefault(name, name));
            }
            editor.change(present, changes.parting());
            present = changes.parting();
        }
        if (!present.equals(after)) {
            // A compaction finds columns by the names that they had when it began.
            hive.locks().awaitEarlier(table.name());
        }
        editor.change(present, after);
        editor.requireLasting(after);
        if (rescues) {
            setRescued(
                    table,
                    changes.rescuers().stream()
                            .filter(name -> !renamed.containsKey(name))
                            .toList(),
                    name -> name);
        }
    }

    /** Leaves {@link MirrorLayout#RESCUED} with entries of these names, each taken from its former name if that has one. */
    private void setRescued(MirrorTable table, List<String> names, UnaryOperator<String> former) throws StoreException {
        String column = HiveQl.identifier(MirrorLayout.RESCUED);
        UnaryOperator<String> entry = name -> column + "[" + HiveQl.literal(name) + "]";
        List<String> entries = names.stream()
                .map(name -> FittedRow.rescuedEntry(
                        name, "COALESCE(" + entry.apply(former.apply(name)) + ", " + entry.apply(name) + ")"))
                .toList();
        table.write(
                hive,
                "UPDATE " + table.name().quoted() + " SET " + column + " = " + FittedRow.rescuedMapOf(entries)
                        + " WHERE size(" + column + ") > 0");
    }

    /** Moves the values of these dropped columns to the housekeeping database. */
    private MirrorTable clear(MirrorTable table, List<MirrorLayout.Slot> lingering) throws StoreException {
        if (lingering.isEmpty()) {
            return table;
        }
        MirrorLayout layout = table.layout();
        MirrorLayout emptied = layout.emptied(lingering);
        if (archive.hasValues(table, lingering)) {
            archive.keepColumns(
                    table,
                    lingering.stream()
                            .filter(slot -> layout.remains().get(slot.id()) == MirrorLayout.Remains.TO_MOVE)
                            .toList(),
                    layout.table());
            refill.rewrite(
                    table,
                    layout.slots(),
                    RowQuery.of(table, emptied),
                    lingering.get(0).name());
        }
        table.requireUnchanged(hive);
        return table.setProperties(hive, MirrorTable.at(emptied));
    }

    private boolean hasRescuedValues(MirrorTable table) throws StoreException {
        return !hive.query("SELECT 1 FROM " + table.name().quoted() + " WHERE size("
                        + HiveQl.identifier(MirrorLayout.RESCUED) + ") > 0 LIMIT 1")
                .isEmpty();
    }
}
