package io.hivesync.mysql.capture.tables;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Ruling;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binder;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.schema.SourceTable;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps each table's life in line with the table rules, as the rules and the table change. */
public final class RuleApplier {
    private final CaptureSettings settings;
    private final Consumer<String> notes;
    private final Consumer<String> warnings;

    public RuleApplier(CaptureSettings settings, Consumer<String> notes, Consumer<String> warnings) {
        this.settings = settings;
        this.notes = notes;
        this.warnings = warnings;
    }

    public Ruling of(TableName name) {
        return settings.rules().of(name);
    }

    /** The rules for a life that would begin with this shape. It changes nothing. */
    public Binding begin(TrackedTable table, SourceTable shape) throws TableUnavailable {
        Binder binder = binder(table, shape);
        // A table that is already followed may be about to get the column.
        if (table.generation() == null && !binder.unknownExclusions().isEmpty()) {
            throw new TableUnavailable(
                    TableUnavailable.Reason.REFUSED, binder.unknownExclusions().get(0));
        }
        Ruling ruling = of(table.name());
        if (ruling.target().existing()
                && !ruling.target().keepsLog()
                && !ruling.copies()
                && settings.copiesExistingRows()) {
            throw new TableUnavailable(
                    TableUnavailable.Reason.REFUSED,
                    "a mirror can do without a copy only from a known position. Give it a CaptureMySQLChanges"
                            + " of its own with Initial Binlog Filename or Initial Binlog GTID, or take copy: false out of Table Rules.");
        }
        return binder.begin();
    }

    /** The rules for a life that goes on in this shape; empty where they do not fit it, which its copy then reports. */
    public Optional<Binding> follow(TrackedTable table, TrackedTable.Life life, SourceTable shape) {
        try {
            return Optional.of(binder(table, shape).follow(life.selection));
        } catch (TableUnavailable e) {
            return Optional.empty();
        }
    }

    private Binder binder(TrackedTable table, SourceTable shape) throws TableUnavailable {
        return new Binder(settings.rules(), table.name(), shape, table.ruled());
    }

    /** A slip in such a rule's patterns would let the columns through. */
    public void warnOfIdleExclusions(Collection<TrackedTable> tables) {
        settings.rules().rules().stream()
                .filter(rule -> rule.exclude() != null
                        && !tables.isEmpty()
                        && tables.stream().map(TrackedTable::name).noneMatch(rule::matches))
                .forEach(rule -> warnings.accept("The rule in line " + rule.line()
                        + " of Table Rules leaves columns out, and matches no captured table. Check its patterns."));
    }

    /** For a table whose rules may have changed: at the start of a run, and when it is renamed. */
    public void applyAgain(TrackedTable table, Sequence transaction) {
        TrackedTable.Life life = table.generation();
        if (life == null) {
            return;
        }
        Target before = life.chain.state().naming().target();
        Target target = of(table.name()).target();
        if (!target.equals(before) && target.ownsTable() && before.ownsTable()) {
            life.chain.retarget(target, transaction);
        } else if (!target.equals(before)) {
            copyAgain(table);
        }
        SourceTable shape = table.shape();
        if (shape == null) {
            return;
        }
        Binding next = follow(table, life, shape).orElse(null);
        if (next == null
                || !(settings.events().isPresent() || next.selection().keepsRowsOf(life.selection, shape, shape))) {
            copyAgain(table);
            return;
        }
        boolean changed = !next.selection().equals(life.selection);
        table.bind(
                changed
                        ? new Binding(next.shape().inVersion(shape.version() + 1), next.columns(), next.selection())
                        : next);
        warnOfUnknownExclusions(table, shape);
    }

    private void copyAgain(TrackedTable table) {
        notes.accept("Table " + table.name() + " needs a new copy: its rules have changed.");
        table.loseTrack();
    }

    private void warnOfUnknownExclusions(TrackedTable table, SourceTable shape) {
        try {
            binder(table, shape)
                    .unknownExclusions()
                    .forEach(fault -> warnings.accept("Table " + table.name() + " goes on as it is, but " + fault));
        } catch (TableUnavailable e) {
            throw new IllegalStateException("The rules have just been found to fit", e);
        }
    }
}
