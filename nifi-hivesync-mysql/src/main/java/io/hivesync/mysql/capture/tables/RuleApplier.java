package io.hivesync.mysql.capture.tables;

import com.google.common.collect.Lists;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Ruling;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binder;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.Lookalikes;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Applies Table Rules to each table generation, and again whenever the rules or the table change. */
public record RuleApplier(
        CaptureSettings settings, Lookalikes lookalikes, Consumer<String> notes, Consumer<String> warnings) {
    public Ruling of(TableName name) {
        return settings.rules().of(name);
    }

    /** Tells whether a table that is new to capture gets its existing rows copied. */
    public boolean beginsWithCopy(TableName name) {
        Ruling ruling = of(name);
        return settings.copiesExistingRows()
                && (ruling.copies() || !ruling.target().keepsLog());
    }

    /** Binds the rules for a generation that would begin with this shape. It changes nothing. */
    public Binding begin(TrackedTable table, SourceTable shape) throws TableUnavailable {
        Binder binder = binder(table, shape);
        // Only a new table is refused, since one that is already followed may be about to get the column.
        if (table.generation() == null && !binder.unknownColumns().isEmpty()) {
            throw TableUnavailable.refused(binder.unknownColumns().get(0));
        }
        Ruling ruling = of(table.name());
        if (ruling.target().existing()
                && !ruling.target().keepsLog()
                && !ruling.copies()
                && settings.copiesExistingRows()) {
            throw TableUnavailable.refused("a mirror can do without a copy only from a known position. Give it a"
                    + " CaptureMySQLChanges of its own with Initial Binlog Filename or Initial Binlog GTID, or take"
                    + " copy: false out of Table Rules.");
        }
        return binder.begin();
    }

    /** Binds the rules for a generation that goes on in this shape. If they do not fit, the table's copy says why. */
    public Optional<Binding> follow(TrackedTable table, SourceTable shape) {
        try {
            return Optional.of(binder(table, shape).follow(table.selection()));
        } catch (TableUnavailable e) {
            return Optional.empty();
        }
    }

    private Binder binder(TrackedTable table, SourceTable shape) throws TableUnavailable {
        RuledColumns columns = table.generation() == null
                ? lookalikes.protect(table.name(), Lists.transform(shape.columns(), SourceColumn::name), table.ruled())
                : table.ruled();
        return new Binder(settings.rules(), table.name(), shape, columns);
    }

    /** Returns the warnings for a table that is about to begin with this binding. Only a new table has any. */
    public List<String> warningsOf(TrackedTable table, Binding binding) {
        return table.generation() == null
                ? lookalikes.warnings(
                        table.name(), Lists.transform(binding.shape().columns(), SourceColumn::name), binding.columns())
                : List.of();
    }

    /** Warns of a rule that excludes columns and matches no table, since a typo in its patterns lets them out. */
    public void warnOfIdleExclusions(List<TableName> tables) {
        settings.rules().rules().stream()
                .filter(rule -> rule.selectsColumns()
                        && !tables.isEmpty()
                        && tables.stream().noneMatch(rule::matches))
                .forEach(rule -> warnings.accept("The rule in line " + rule.line()
                        + " of Table Rules leaves columns out, and matches no captured table. Check its patterns."));
    }

    /** Updates a table whose rules may have changed, which is so at the start of a run and after a rename. */
    public void applyAgain(TrackedTable table, Sequence transaction) {
        if (table.generation() == null) {
            return;
        }
        Target before = table.chain().state().naming().target();
        Target target = of(table.name()).target();
        if (!target.equals(before) && target.ownsTable() && before.ownsTable()) {
            table.chain().retarget(target, transaction);
        } else if (!target.equals(before)) {
            copyAgain(table);
        }
        SourceTable shape = table.shape();
        if (shape == null) {
            return;
        }
        Selection earlier = table.selection();
        Binding next = follow(table, shape).orElse(null);
        if (next == null || !(settings.events().isPresent() || next.selection().keepsRowsOf(earlier, shape, shape))) {
            copyAgain(table);
            return;
        }
        // A name that is excluded in every table must not give each of them a new version, which Hive would have to
        // store.
        table.bind(
                next.selection().excluding(earlier.excluded()).equals(earlier)
                        ? next
                        : new Binding(next.shape().inVersion(shape.version() + 1), next.columns(), next.selection()));
        warnOfUnknownColumns(table, shape);
    }

    private void copyAgain(TrackedTable table) {
        notes.accept("Table " + table.name() + " needs a new copy: its rules have changed.");
        table.loseTrack();
    }

    private void warnOfUnknownColumns(TrackedTable table, SourceTable shape) {
        try {
            for (String fault : binder(table, shape).unknownColumns()) {
                warnings.accept("Table " + table.name() + " goes on as it is, but " + fault);
            }
        } catch (TableUnavailable e) {
            throw new IllegalStateException("The rules have just been found to fit", e);
        }
    }
}
