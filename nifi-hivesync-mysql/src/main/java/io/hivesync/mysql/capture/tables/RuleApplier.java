package io.hivesync.mysql.capture.tables;

import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.Placement;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.MaskKey;
import io.hivesync.model.rules.Ruling;
import io.hivesync.model.rules.Setting;
import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binder;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.Lookalikes;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.order.BatchChain;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Applies Table Rules to each table generation, and again whenever the rules or the table change. */
public record RuleApplier(
        CaptureSettings settings, Lookalikes lookalikes, Consumer<String> notes, Consumer<String> warnings) {
    public Ruling of(TableName name) {
        return settings.rules().of(name);
    }

    /** Single events go to no table, so they need only one chain. */
    public List<Target> targetsOf(TableName name) {
        return settings.events().isPresent() ? List.of(of(name).target()) : of(name).targets();
    }

    /** Tells whether a table that is new to capture gets its existing rows copied. */
    public boolean beginsWithCopy(TableName name) {
        Ruling ruling = of(name);
        return settings.copiesExistingRows() && (ruling.copies() || !ruling.onlyLogs());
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
        Binding binding = binder.begin();
        requireNoNewMaskOnPastKeys(table, binding);
        if (table.generation() != null
                && targetsOf(table.name()).contains(table.chain().target())) {
            requireNoNewMaskOnPartitions(table, binding);
        }
        return binding;
    }

    // A table keeps a partition that has become empty, and with it the value in its name.
    private static void requireNoNewMaskOnPartitions(TrackedTable table, Binding binding) throws TableUnavailable {
        TableDefinition sent = table.chain().definition();
        List<Integer> ids = Lists.transform(sent.placement().partitions(), Placement.Partition::column);
        List<Column> clear = sent.columns().stream()
                .filter(column ->
                        ids.contains(column.id()) && !table.selection().masks().containsKey(column.id()))
                .toList();
        boolean staysPartitioned = Lists.transform(sent.placement().partitions(), Placement.Partition::name)
                .equals(Lists.transform(binding.selection().placement().partitions(), Placement.Partition::name));
        if (staysPartitioned && binding.hidesMoreThan(sent.narrowedTo(clear), table.selection())) {
            throw TableUnavailable.refused(
                    "a new rule hides a column whose values are the names of its partitions. Give that partition another name, as in region as region_hash, so that the table is made anew.");
        }
    }

    // Such a table tells its rows apart by their keys as they were sent, and no later step could mask those.
    private void requireNoNewMaskOnPastKeys(TrackedTable table, Binding binding) throws TableUnavailable {
        for (BatchChain chain : table.chains()) {
            TableDefinition sent = chain.definition();
            List<Column> clear = sent.keyColumns().stream()
                    .filter(column -> !table.selection().masks().containsKey(column.id()))
                    .toList();
            if (chain.target().keepsPast()
                    && targetsOf(table.name()).contains(chain.target())
                    && binding.hidesMoreThan(sent.narrowedTo(clear), table.selection())) {
                throw TableUnavailable.refused("a new rule hides a column of its key, by which "
                        + chain.target().table()
                        + " knows its past rows. Give it another target-table, and drop that one.");
            }
        }
    }

    /** Refuses a Mask Key other than the one with which a table's rows were sent, unless the user has allowed that. */
    public void requireSameMaskKey(Collection<TrackedTable> tables) {
        MaskKey key = settings.rules().maskKey();
        List<TableName> others = tables.stream()
                .filter(table -> table.generation() != null
                        && table.selection().masks().values().stream()
                                .anyMatch(masked -> !masked.maskKey().isEmpty()
                                        && !masked.maskKey().equals(key.fingerprint())))
                .map(TrackedTable::name)
                .toList();
        if (key.isSet() && !others.isEmpty() && !settings.rules().maskKeyMayChange()) {
            throw new CaptureException(
                    "Mask Key is not the one with which " + others.get(0)
                            + (others.size() > 1 ? " and " + (others.size() - 1) + " more were" : " was")
                            + " masked, so new hashes would not match the old. Put the old key back, or set On Changed Mask Key to \"Copy Again and Redact History\".");
        }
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
                .filter(rule -> rule.protectsColumns()
                        && !tables.isEmpty()
                        && tables.stream().noneMatch(rule::matches))
                .forEach(rule -> warnings.accept("The rule in line " + rule.line() + " of Table Rules "
                        + (rule.get(Setting.MASK).isPresent() ? "masks columns" : "leaves columns out")
                        + ", and matches no captured table. Check its patterns."));
    }

    /** Updates a table whose rules may have changed, and returns the chains of the targets that it goes on without. */
    public List<BatchChain> applyAgain(TrackedTable table, Sequence transaction) {
        Generation generation = table.generation();
        if (generation == null) {
            return List.of();
        }
        List<Target> targets = targetsOf(table.name());
        if (!targets.get(0).equals(table.chain().target())
                && targets.get(0).ownsTable()
                && table.chain().target().ownsTable()) {
            table.chain().retarget(targets.get(0), transaction);
        }
        List<BatchChain> ended = generation.keepOnly(targets);
        SourceTable shape = table.shape();
        if (!targets.equals(Lists.transform(table.chains(), BatchChain::target))) {
            copyAgain(table);
        } else if (shape != null) {
            bindAgain(table, shape);
        }
        return ended;
    }

    private void bindAgain(TrackedTable table, SourceTable shape) {
        Selection earlier = table.selection();
        Binding next = follow(table, shape).orElse(null);
        boolean goesOn = next != null
                && (next.selection().keepsRowsOf(earlier, shape, shape)
                        || (settings.events().isPresent()
                                && !(table.isCopying() && table.selection().masksAnyOf(shape.keyIds()))));
        boolean matchesByName = table.chains().stream()
                .map(BatchChain::target)
                .anyMatch(target -> !target.ownsTable() && !target.keepsLog());
        if (next == null
                || !goesOn
                || (matchesByName && !next.selection().renamed().equals(earlier.renamed()))) {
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
