package io.hivesync.mysql.schema;

import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides whether a statement is sure to leave the values of a table's generated columns as they are. */
public record GeneratedValues(SourceTable table, Session session) {
    /** The restated ids are those of the columns that the statement declares anew or converts. */
    boolean keepAll(List<SourceColumn> after, Set<Integer> restated, Alteration clauses) {
        List<SourceColumn> staying = table.columns().stream()
                .filter(column -> column.computed() && after.stream().anyMatch(other -> other.id() == column.id()))
                .toList();
        // An expression finds its columns by name, so one that takes the name of another takes its place.
        List<String> touched = table.columns().stream()
                .filter(old -> restated.contains(old.id())
                        || after.stream().noneMatch(now -> now.id() == old.id() && now.isNamed(old.name())))
                .map(SourceColumn::name)
                .toList();
        return staying.stream()
                .allMatch(column -> !restated.contains(column.id())
                        && touched.stream().noneMatch(name -> mayRead(column, name))
                        && (!clauses.mayRebuild || survivesRebuild(column)));
    }

    /** Tells whether all of them hold the same values after this session has written the rows anew. */
    public boolean surviveRebuild() {
        return table.columns().stream().allMatch(this::survivesRebuild);
    }

    private static boolean mayRead(SourceColumn column, String name) {
        Formula formula = column.formula();
        return column.filling() == SourceColumn.Filling.GENERATED && (formula == null || formula.reads(name));
    }

    // A rebuild computes a stored column again, with the settings of its own session in place of those of each row's
    // writer.
    private boolean survivesRebuild(SourceColumn column) {
        Formula formula = column.formula();
        if (formula == null) {
            return column.filling() != SourceColumn.Filling.GENERATED;
        }
        return !formula.stored() || isSteady(formula, new HashSet<>());
    }

    private boolean isSteady(Formula formula, Set<Integer> passed) {
        return formula.calls() == Formula.Calls.STEADY
                && !table.readsZone(formula)
                && table.columns().stream()
                        .filter(input -> formula.reads(input.name()) && passed.add(input.id()))
                        .allMatch(input -> readsSteadily(input, passed));
    }

    private boolean readsSteadily(SourceColumn input, Set<Integer> passed) {
        Formula formula = input.formula();
        return !(input.type().is("char") && session.has(Session.Mode.PAD_CHAR_TO_FULL_LENGTH))
                && (formula == null || isSteady(formula, passed));
    }
}
