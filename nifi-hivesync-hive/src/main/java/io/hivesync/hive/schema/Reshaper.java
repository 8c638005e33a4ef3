package io.hivesync.hive.schema;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.types.ColumnNaming;
import io.hivesync.hive.types.Comments;
import io.hivesync.hive.types.Repertoire;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Takes a mirror table to a newer shape. It first notes the goal in the table's properties, so that any writer can finish. */
public record Reshaper(HiveSession hive, Rebuilder rebuilder) {

    /** Returns the table with the newest of these shapes, or a newer one, and with names that work on this Hive. */
    public MirrorTable follow(MirrorTable found, List<TableDefinition> definitions) throws StoreException {
        MirrorTable table = found.isUnderWay() ? finish(found) : found;
        MirrorLayout next =
                storable(table, withWorkingNames(hive, table.layout().following(definitions)));
        if (next.equals(table.layout())) {
            return table;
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

    private MirrorTable finish(MirrorTable found) throws StoreException {
        // Version 1.0.0 may be on its way to names that the metastore refuses.
        MirrorTable table = found.headingTo(storable(found, found.next()));
        MirrorLayout next = table.next();
        // Version 1.0.0 may have added columns that Hive hides or misnames, or be on its way to some. No ALTER is safe
        // then.
        if (!table.layout().meets(ColumnNaming.READABLE) || !next.meets(ColumnNaming.READABLE)) {
            return rebuilder.rebuild(table.headingTo(withWorkingNames(hive, next)), table.owner());
        }
        ColumnChanges changes = new ColumnChanges(table.layout(), next);
        if (!changes.suffice(hive.dialect()) || (changes.renameRescued() && hasRescuedValues(table))) {
            return rebuilder.rebuild(table, table.owner());
        }
        List<String> all = hive.columns(table.name());
        List<String> present = all.subList(0, all.size() - next.partitions().size());
        changes.requireKnown(table.name(), present);
        Comments comments = rebuilder.maker().commentsOf(next);
        alter(table, changes.adding(present, comments).stream().toList(), changes::areAdded);
        Optional<String> unfilled = changes.unfilled(present);
        if (unfilled.isPresent()) {
            fill(table, unfilled.get());
        }
        alter(table, changes.changing(present, comments), changes::areDone);
        Map<String, String> properties = new TreeMap<>(MirrorTable.at(next));
        if (!next.table().comment().equals(table.layout().table().comment())) {
            properties.put("comment", comments.ofTable(next.table().comment()));
        }
        table.requireUnchanged(hive);
        return table.setProperties(hive, properties);
    }

    private void alter(MirrorTable table, List<String> clauses, Predicate<List<Map.Entry<String, String>>> hold)
            throws StoreException {
        for (String clause : clauses) {
            table.requireUnchanged(hive);
            hive.alter(
                    table.name(),
                    "ALTER TABLE " + table.name().quoted() + " " + clause
                            + (table.layout().partitions().isEmpty() ? "" : " CASCADE"));
        }
        if (!clauses.isEmpty()) {
            hive.ddl().awaitStaleWriters(table.name());
            if (!hold.test(hive.columnsWithTypes(table.name()))) {
                throw StoreException.retryable("Another statement has just undone a change to " + table.name() + ".");
            }
        }
    }

    // The condition always holds. It names the column so that Hive refuses the statement once another writer has
    // finished.
    private void fill(MirrorTable table, String unfilled) throws StoreException {
        String column = "o." + HiveQl.identifier(unfilled);
        hive.write(
                "INSERT OVERWRITE TABLE " + table.name().quoted() + " "
                        + RebuildQuery.of(table, table.next(), hive.dialect()) + " WHERE " + column + " IS NULL OR "
                        + column + " IS NOT NULL",
                SessionSettings.READERS_GO_ON);
    }

    private boolean hasRescuedValues(MirrorTable table) throws StoreException {
        return !hive.query("SELECT 1 FROM " + table.name().quoted() + " WHERE size("
                        + HiveQl.identifier(MirrorLayout.RESCUED) + ") > 0 LIMIT 1")
                .isEmpty();
    }
}
