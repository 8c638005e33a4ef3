package io.hivesync.hive.schema;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivesync.columns.Comments;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Gives a mirror table other columns, in one statement, so that no query finds some of them changed. */
record ColumnEditor(HiveSession hive, MirrorTable table, Comments comments) {
    /** Returns which of these lists of columns the table has, taking the first of those with equal names. It refuses any other. */
    List<MirrorLayout.Slot> present(List<List<MirrorLayout.Slot>> steps) throws StoreException {
        List<String> all = hive.columns(table.name());
        List<String> names =
                all.subList(0, all.size() - table.layout().partitions().size());
        for (List<MirrorLayout.Slot> step : steps) {
            if (Lists.transform(step, MirrorLayout.Slot::name).equals(names)) {
                return step;
            }
        }
        // Version 1.0.0 changed one column at a time.
        List<MirrorLayout.Slot> mixed = Streams.mapWithIndex(
                        names.stream(),
                        (name, place) -> steps.stream()
                                .filter(step -> place < step.size())
                                .map(step -> step.get((int) place))
                                .filter(slot -> slot.name().equals(name))
                                .limit(1))
                .flatMap(slot -> slot)
                .toList();
        if (mixed.size() < names.size() || steps.stream().noneMatch(step -> step.size() == names.size())) {
            throw StoreException.permanent("The columns of " + table.name()
                    + " were changed by hand. Undo that, or drop the table to have it copied again.");
        }
        return mixed;
    }

    void change(List<MirrorLayout.Slot> from, List<MirrorLayout.Slot> to) throws StoreException {
        Optional<String> clause = clause(from, to, comments);
        if (clause.isPresent()) {
            hive.makeWayFor(table.name());
            // Another writer may have made this change during the wait.
            requireNames(hive, table, from);
            try {
                alter(clause.get());
            } catch (StoreException e) {
                requireNames(hive, table, from);
                throw e;
            }
        }
    }

    /** Fails for another try if a second writer, at the same change, has moved the columns on from these. */
    static void requireNames(HiveSession hive, MirrorTable table, List<MirrorLayout.Slot> columns)
            throws StoreException {
        List<String> all = hive.columns(table.name());
        if (!all.subList(0, all.size() - table.layout().partitions().size())
                .equals(Lists.transform(columns, MirrorLayout.Slot::name))) {
            throw HiveFault.changedByAnotherWriter(table.name());
        }
    }

    void replace(List<MirrorLayout.Slot> columns) throws StoreException {
        hive.makeWayFor(table.name());
        alter(replacing(Lists.transform(columns, slot -> slot.declaration(comments))));
    }

    private static String replacing(List<String> declarations) {
        return "REPLACE COLUMNS (" + String.join(", ", declarations) + ")";
    }

    private void alter(String clause) throws StoreException {
        table.requireUnchanged(hive);
        hive.alterNow(
                table.name(),
                "ALTER TABLE " + table.name().quoted() + " " + clause
                        + (table.layout().hasPartitions() ? " CASCADE" : ""));
    }

    static Optional<String> clause(List<MirrorLayout.Slot> from, List<MirrorLayout.Slot> to, Comments comments) {
        List<String> old = Lists.transform(from, slot -> slot.declaration(comments));
        List<String> wanted = Lists.transform(to, slot -> slot.declaration(comments));
        if (old.equals(wanted)) {
            return Optional.empty();
        }
        return Optional.of(
                wanted.subList(0, old.size()).equals(old)
                        ? "ADD COLUMNS (" + String.join(", ", wanted.subList(old.size(), wanted.size())) + ")"
                        : replacing(wanted));
    }

    /** Waits for the statements that could still store an older definition, and checks that none has. */
    void requireLasting(List<MirrorLayout.Slot> columns) throws StoreException {
        hive.locks().awaitEarlier(table.name());
        if (!has(columns)) {
            throw StoreException.retryable("Another statement has just undone a change to " + table.name() + ".");
        }
        table.requireUnchanged(hive);
    }

    boolean has(List<MirrorLayout.Slot> columns) throws StoreException {
        List<Map.Entry<String, String>> present = hive.columnsWithTypes(table.name());
        return present.size() == columns.size() + table.layout().partitions().size()
                && Streams.zip(
                                columns.stream(),
                                present.stream(),
                                (slot, found) -> found.getKey().equals(slot.name())
                                        && slot.type().toLowerCase(Locale.ROOT).startsWith(found.getValue()))
                        .allMatch(same -> same);
    }
}
